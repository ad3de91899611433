#include "io/formats/excel/xml.h"

#include <expat.h>

#include <memory>
#include <new>

#include "base/refuse.h"
#include "io/formats/c_library.h"

namespace replicurve {
namespace {

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlWalk {
  static void Open(void* walk, const char* name, const char** attributes) {
    auto& self = *static_cast<XmlWalk*>(walk);
    self.text.clear();
    self.guard.Run([&] { self.visitor.open({LocalName(name), attributes}); });
  }

  static void Close(void* walk, const char* name) {
    auto& self = *static_cast<XmlWalk*>(walk);
    self.guard.Run([&] { self.visitor.close(LocalName(name), self.text); });
  }

  static void AddText(void* walk, const char* text, int length) {
    auto& self = *static_cast<XmlWalk*>(walk);
    self.guard.Run([&] { self.text.append(text, length); });
  }

  const XmlVisitor& visitor;
  std::string text;
  CallbackGuard guard;
};

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (LocalName(pair[0]) == attribute) return pair[1];
  }
  return {};
}

void VisitXml(std::string_view xml, const std::string& name, const XmlVisitor& visitor) {
  constexpr std::size_t kBlockBytes = 1 << 20;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(nullptr), XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  XmlWalk walk{visitor};
  XML_SetUserData(parser.get(), &walk);
  XML_SetElementHandler(parser.get(), XmlWalk::Open, XmlWalk::Close);
  XML_SetCharacterDataHandler(parser.get(), XmlWalk::AddText);
  do {
    const std::string_view block = xml.substr(0, kBlockBytes);
    xml.remove_prefix(block.size());
    const XML_Status status =
        XML_Parse(parser.get(), block.data(), static_cast<int>(block.size()), xml.empty() ? 1 : 0);
    walk.guard.Rethrow();
    if (status != XML_STATUS_OK)
      Refuse("{} is damaged: {}", name, XML_ErrorString(XML_GetErrorCode(parser.get())));
  } while (!xml.empty());
}

}  // namespace replicurve
