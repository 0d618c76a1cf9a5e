#include "blockgraph/io/formats/xml_stream.hpp"

#include <cstring>
#include <map>

#include <expat.h>
#include <fmt/core.h>
#include <iconv.h>

#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

using Parser = std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)>;

constexpr std::size_t longest_markup = 16 << 20;

/// Expat has these limits for entities. Here they also cover the defaults of attributes.
constexpr std::uint64_t free_expansion = 8 << 20;
constexpr std::uint64_t most_expansion = 100;

/// Older releases of expat recurse for each entity in a chain.
constexpr std::size_t most_nested_entities = 1024;

Parser owned(XML_Parser parser) {
  if (parser == nullptr) throw std::bad_alloc{};
  return {parser, XML_ParserFree};
}

/// Teaches expat any encoding of one byte a character, such as windows-1252.
int describe_encoding(void* /*context*/, const XML_Char* name, XML_Encoding* encoding) {
  iconv_t converter = iconv_open("WCHAR_T", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return XML_STATUS_ERROR;
  bool one_byte_each = true;
  for (int code = 0; code < 256; ++code) {
    auto byte = static_cast<char>(code);
    int character = -1;  // As wide as a wchar_t.
    char* from = &byte;
    char* to = reinterpret_cast<char*>(&character);
    std::size_t from_size = 1;
    std::size_t to_size = sizeof character;
    if (iconv(converter, &from, &from_size, &to, &to_size) == SIZE_MAX && errno == EINVAL)
      one_byte_each = false;
    iconv(converter, nullptr, nullptr, &to, &to_size);  // It may be waiting for an accent.
    encoding->map[code] = character;
  }
  iconv_close(converter);
  return one_byte_each ? XML_STATUS_OK : XML_STATUS_ERROR;
}

/// Whatever folder or host the DTD's address has, only its last part counts.
std::optional<fs::path> dtd_beside(const fs::path& document, const std::string& address) {
  fs::path dtd = document.parent_path() / address.substr(address.find_last_of("/\\") + 1);
  std::error_code error;
  if (document.empty() || !same_letters(dtd.extension().string(), ".dtd") ||
      !fs::is_regular_file(dtd, error))
    return std::nullopt;
  const auto real_folder = [&](const fs::path& file) {
    return fs::canonical(file, error).parent_path();
  };
  if (fs::is_symlink(dtd, error) && real_folder(dtd) != real_folder(document)) return std::nullopt;
  return dtd;
}

class Stream {
 public:
  Stream(Input& input, XmlHandler& handler, const XmlRules& rules)
      : handler_{handler}, rules_{rules}, input_{&input} {
    XML_SetUserData(xml_, this);
    XML_SetElementHandler(xml_, relay<&Stream::open>, relay<&Stream::close>);
    XML_SetCharacterDataHandler(xml_, relay<&Stream::characters>);
    XML_SetStartDoctypeDeclHandler(xml_, relay<&Stream::doctype>);
    XML_SetEntityDeclHandler(xml_, relay<&Stream::declare_entity>);
    XML_SetSkippedEntityHandler(xml_, relay<&Stream::skipped_entity>);
    XML_SetUnknownEncodingHandler(xml_, describe_encoding, nullptr);
    XML_SetParamEntityParsing(xml_, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetExternalEntityRefHandler(
        xml_,
        [](XML_Parser xml, const XML_Char* context, const XML_Char* /*base*/,
           const XML_Char* address, const XML_Char* /*public_id*/) -> int {
          relay<&Stream::external_entity>(XML_GetUserData(xml), context != nullptr, address);
          return static_cast<Stream*>(XML_GetUserData(xml))->failure_ ? XML_STATUS_ERROR
                                                                      : XML_STATUS_OK;
        });
  }

  void parse() {
    XML_Index last_position = 0;
    std::size_t since_token = 0;
    for (bool last = false; !last;) {
      const std::string bytes = input_->take_bytes();
      last = bytes.empty();
      read_ += bytes.size();
      const auto status =
          XML_Parse(xml_, bytes.data(), static_cast<int>(bytes.size()), last ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) refuse_for(XML_GetErrorCode(xml_));
      const XML_Index position = std::max(last_position, XML_GetCurrentByteIndex(xml_));
      since_token =
          std::exchange(last_position, position) == position ? since_token + bytes.size() : 0;
      if (since_token > longest_markup)
        refuse("a tag or comment is over the limit of 16 MiB. Close it.");
    }
  }

 private:
  /// Exceptions must not pass through expat, which is C.
  template <auto Handler, class... Args>
  static void relay(void* context, Args... args) {
    auto& self = *static_cast<Stream*>(context);
    try {
      if (!self.failure_) (self.*Handler)(args...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.xml_, XML_FALSE);
    }
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    input_->refuse(XML_GetCurrentLineNumber(xml_), problem);
  }

  [[noreturn]] void refuse_for(XML_Error error) const {
    if (error == XML_ERROR_UNKNOWN_ENCODING)
      refuse("its encoding cannot be read. Save it as UTF-8, and declare that.");
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
      refuse(
          fmt::format("entities expand the document past the limit of {} times its size. Write "
                      "their text in place.",
                      most_expansion));
    refuse(fmt::format("the XML is malformed: {}. Correct it, or export it again.",
                       XML_ErrorString(error)));
  }

  [[noreturn]] void refuse_entity(std::string_view name) const {
    const std::string undefined = fmt::format("the entity {} is not defined", quote(name));
    if (rules_.reads_dtd && !dtd_.empty() && !has_read_dtd_) {
      input_->refuse(handler_.line, fmt::format("{}, and the DTD {} is read only from a .dtd file "
                                                "beside the document. Copy it there.",
                                                undefined, quote(dtd_)));
    }
    input_->refuse(handler_.line,
                   undefined + " in any file that is read. Write its text in place.");
  }

  void open(const XML_Char* tag, const XML_Char** attributes) {
    handler_.line = XML_GetCurrentLineNumber(xml_);
    if (++handler_.depth > rules_.deepest_nesting)
      refuse(fmt::format("elements nest deeper than the limit of {}. Flatten the document.",
                         rules_.deepest_nesting));
    for (auto** part = attributes; *part != nullptr; ++part) attribute_bytes_ += std::strlen(*part);
    if (attribute_bytes_ > free_expansion + most_expansion * read_)
      refuse_for(XML_ERROR_AMPLIFICATION_LIMIT_BREACH);
    if (has_doctype_ && *attributes != nullptr) check_start_tag();
    handler_.open(tag, attributes);
  }

  void characters(const XML_Char* text, int length) {
    handler_.characters({text, static_cast<std::size_t>(length)});
  }

  void close(const XML_Char* tag) {
    handler_.line = XML_GetCurrentLineNumber(xml_);
    handler_.close(tag);
    --handler_.depth;
  }

  /// Once a DTD may lie elsewhere, expat drops an undefined entity from an attribute without a
  /// word.
  void check_start_tag() {
    unchecked_.clear();
    XML_SetDefaultHandlerExpand(xml_, relay<&Stream::keep_unchecked>);
    XML_DefaultCurrent(xml_);
    XML_SetDefaultHandlerExpand(xml_, nullptr);
    for (std::size_t at = 0; (at = unchecked_.find('&', at)) != std::string::npos;) {
      ++at;
      const std::string name = unchecked_.substr(at, unchecked_.find(';', at) - at);
      if (name.starts_with('#')) continue;
      const auto entity = entities_.find(name);
      if (entity == entities_.end()) refuse_entity(name);
      unchecked_ += std::exchange(entity->second, {});
    }
  }
  void keep_unchecked(const XML_Char* text, int length) {
    unchecked_.append(text, static_cast<std::size_t>(length));
  }

  void doctype(const XML_Char* /*name*/, const XML_Char* address, const XML_Char* /*public_id*/,
               int /*has_subset*/) {
    has_doctype_ = true;
    if (address != nullptr) dtd_ = address;
  }

  void declare_entity(const XML_Char* name, int is_parameter, const XML_Char* value, int length,
                      const XML_Char* /*base*/, const XML_Char* /*address*/,
                      const XML_Char* /*public_id*/, const XML_Char* /*notation*/) {
    const std::string_view text{value, static_cast<std::size_t>(length)};
    if (text.find_first_of("&%") != std::string_view::npos &&
        ++nested_entities_ > most_nested_entities) {
      refuse(fmt::format(
          "over {} entities refer to others, which is the limit. Write their text in place.",
          most_nested_entities));
    }
    if (is_parameter == 0) entities_.emplace(name, text);
  }

  void skipped_entity(const XML_Char* name, int is_parameter) {
    handler_.line = XML_GetCurrentLineNumber(xml_);
    if (is_parameter == 0) refuse_entity(name);
  }

  /// Declarations that are passed over do no harm until one of their entities is used.
  void external_entity(bool is_content, const XML_Char* address) {
    if (is_content)
      refuse(fmt::format(
          "an external entity stands for {}, but no other file is read. Write its text in place.",
          quote(address)));
    if (!rules_.reads_dtd || has_read_dtd_ || address == nullptr || address != dtd_) return;
    const auto path = dtd_beside(input_->path(), dtd_);
    if (!path) return;
    has_read_dtd_ = true;
    Input dtd{*path};
    const Parser parser = owned(XML_ExternalEntityParserCreate(xml_, nullptr, nullptr));
    Input* const document = std::exchange(input_, &dtd);
    xml_ = parser.get();
    relay<&Stream::parse>(this);
    input_ = document;
    xml_ = document_parser_.get();
  }

  XmlHandler& handler_;
  XmlRules rules_;
  Parser document_parser_ = owned(XML_ParserCreate(nullptr));
  Input* input_;  ///< The document or, for a while, its DTD.
  XML_Parser xml_ = document_parser_.get();
  std::exception_ptr failure_;

  bool has_doctype_ = false;
  bool has_read_dtd_ = false;
  std::string dtd_;
  /// With the text of each, until that has been checked.
  std::map<std::string, std::string> entities_{
      {"amp", ""}, {"lt", ""}, {"gt", ""}, {"quot", ""}, {"apos", ""}};
  std::string unchecked_;
  std::size_t nested_entities_ = 0;
  std::uint64_t read_ = 0;
  std::uint64_t attribute_bytes_ = 0;
};

}  // namespace

void stream_xml(Input& input, XmlHandler& handler, const XmlRules& rules) {
  Stream{input, handler, rules}.parse();
}

}  // namespace blockgraph
