// A plug-in, because merely loading MPI takes longer than most commands.

#include "app/cli/mpi/job.h"

#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "base/threads/backoff.h"

namespace replicurve {
namespace {

int SizeOf(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

// MPI ends the job itself if a call fails.
class MpiJob final : public Job {
 public:
  explicit MpiJob(int study) {
    int support = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &support);
    if (support < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI has no threads");
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    cores_ = std::max(static_cast<int>(std::thread::hardware_concurrency()) / SizeOf(machine), 1);
    MPI_Comm_free(&machine);
    MPI_Comm_split(MPI_COMM_WORLD, study, 0, &study_);
    MPI_Comm_rank(study_, &rank_);
    size_ = SizeOf(study_);
  }
  ~MpiJob() override { MPI_Finalize(); }
  MpiJob(const MpiJob&) = delete;
  MpiJob& operator=(const MpiJob&) = delete;

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] int cores() const override { return cores_; }
  [[nodiscard]] int world_size() const override { return SizeOf(MPI_COMM_WORLD); }

  [[nodiscard]] std::string library() const override {
    std::string text(MPI_MAX_LIBRARY_VERSION_STRING, '\0');
    int length = 0;
    MPI_Get_library_version(text.data(), &length);
    text.resize(std::strcspn(text.c_str(), ",\n"));
    return text;
  }

  void Send(int receiver, int tag, std::string_view bytes) override {
    if (bytes.size() > INT_MAX) throw std::length_error("a trial's result exceeds 2 GB");
    const std::scoped_lock lock(mutex_);
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, receiver, tag, study_);
  }

  std::optional<Message> Poll(int tag) override {
    const std::scoped_lock lock(mutex_);
    int arrived = 0;
    MPI_Status status;
    // A probe that finds nothing makes progress, whose fruit only the next one sees.
    for (int probe = 0; probe < 2 && arrived == 0; ++probe)
      MPI_Iprobe(MPI_ANY_SOURCE, tag, study_, &arrived, &status);
    if (arrived == 0) return {};
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, std::string(size, '\0')};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.sender, tag, study_, MPI_STATUS_IGNORE);
    return message;
  }

  bool Meet(std::chrono::steady_clock::duration limit) override {
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(study_, &barrier);
    int met = 0;
    for (const Backoff backoff; met == 0 && backoff.waited() < limit; backoff.Wait())
      MPI_Test(&barrier, &met, MPI_STATUS_IGNORE);
    return met != 0;
  }

  [[noreturn]] void Abort(int status) override {
    MPI_Abort(study_, status);
    std::_Exit(status);
  }

 private:
  MPI_Comm study_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int cores_ = 1;
  std::mutex mutex_;
};

}  // namespace

Job* ReplicurveJoinJob(int study) { return new MpiJob(study); }

}  // namespace replicurve
