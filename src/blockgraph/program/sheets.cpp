#include "blockgraph/program/sheets.hpp"

namespace blockgraph {

std::vector<Sheet> SheetPost::arrived(Sheet::Kind kind) const {
  std::vector<Sheet> sheets;
  for (Decoder in{arrived_}; !in.done();) {
    const Sheet sheet{in.read<Sheet::Kind>(), in.read<std::uint32_t>(), in.read<std::uint32_t>(),
                      in.take(in.read<std::uint64_t>())};
    if (sheet.kind == kind) sheets.push_back(sheet);
  }
  return sheets;
}

void SheetPost::send(BlockIndex to, const Sheet& sheet, std::size_t messages, double key) const {
  Bytes& out = post_(to, messages, key);
  encode(out, std::tuple{sheet.kind, sheet.tag, sheet.first, std::uint64_t{sheet.bytes.size()}});
  out.append(sheet.bytes);
}

}  // namespace blockgraph
