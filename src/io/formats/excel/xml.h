#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace replicurve {

// An opening tag. Here and in XmlVisitor, names come without their namespace's prefix.
struct XmlTag {
  // The attribute's value, or nothing.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;

  std::string_view name;
  const char** attributes;  // Names and values in turn, then null.
};

struct XmlVisitor {
  std::function<void(const XmlTag&)> open = [](const XmlTag&) {};
  // The text is that since the last opening tag.
  std::function<void(std::string_view name, const std::string& text)> close =
      [](std::string_view, const std::string&) {};
};

// Streams through a document with Expat. Throws InputError, naming it, unless it is well formed.
void VisitXml(std::string_view xml, const std::string& name, const XmlVisitor& visitor);

}  // namespace replicurve
