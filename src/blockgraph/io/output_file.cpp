#include "blockgraph/io/output_file.hpp"

#include <array>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "blockgraph/io/format_in_order.hpp"
#include "blockgraph/io/output_path.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/fresh_tag.hpp"

namespace blockgraph {
namespace {

namespace fs = std::filesystem;

std::string link_to(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.number());
}

fs::path followed(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error) && fs::exists(path, error) ? fs::canonical(path) : path;
}

}  // namespace

fs::path draft_path(const fs::path& path, std::uint64_t tag) {
  return folder_of(followed(path)) / fmt::format(".blockgraph-{:016x}.part", tag);
}

OutputFile::OutputFile(fs::path path) : path_{std::move(path)} {
  if (is_stream(path_)) {
    file_ = Descriptor{path_ == "-" || path_ == "/dev/stdout"
                           ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                           : open(path_.c_str(), O_WRONLY | O_CLOEXEC)};
    if (!file_) fail();
    return;
  }
  path_ = followed(path_);
  tag_ = fresh_tag() | 1;  // Zero stands for a stream.
  draft_ = draft_path(path_, tag_);
  // A file with no name leaves nothing behind, even after SIGKILL. Not every file system has them.
  file_ = Descriptor{open(folder_of(path_).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666)};
  if (!file_ || access(link_to(file_).c_str(), F_OK) != 0) {
    name_draft([&] {
      file_ = Descriptor{open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
      return static_cast<bool>(file_);
    });
  }
  // A file that was private stays private when it is replaced.
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) fchmod(file_.number(), old.st_mode & 0777);
}

void OutputFile::name_draft(const std::function<bool()>& create) {
  removal_.emplace([&] {
    if (!create()) fail();
    return [draft = draft_] { unlink(draft.c_str()); };
  });
}

void OutputFile::fail() const {
  throw RunError{fmt::format("cannot write {}: {}.",
                             path_ == "-" ? "to standard output" : path_.string(),
                             system_message())};
}

void OutputFile::write(std::span<const char> bytes) {
  if (!file_.write_all(bytes)) fail();
  size_ += bytes.size();
}

// Direct writes must be whole pages, from a page's start in memory.
void OutputFile::write_uncached(std::span<const char> head, std::span<const char> body) {
  struct alignas(65536) Chunk : std::array<char, 1 << 20> {};
  if (head.size() + body.size() >= sizeof(Chunk) && fcntl(file_.number(), F_SETFL, O_DIRECT) == 0) {
    const auto chunk = std::make_unique<Chunk>();
    for (; head.size() + body.size() >= chunk->size(); head = {}) {
      const auto part = body.first(chunk->size() - head.size());
      std::ranges::copy(part, std::ranges::copy(head, chunk->begin()).out);
      write(*chunk);
      body = body.subspan(part.size());
    }
    if (fcntl(file_.number(), F_SETFL, 0) != 0) fail();
  }
  write(head);
  write(body);
}

void OutputFile::write_rows(std::size_t count,
                            const std::function<void(std::size_t, Buffer<char>&)>& format) {
  format_in_order(count, format, [&](std::span<const char> text) { write(text); });
}

void OutputFile::link_draft() {
  if (removal_) return;
  name_draft([&] {
    return linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) ==
           0;
  });
}

// An NFS client that writes past the end of a file may send whole pages, over its neighbour's
// bytes.
std::uint64_t OutputFile::open_to_others(std::uint64_t length) {
  if (draft_.empty()) return 0;
  if (ftruncate(file_.number(), static_cast<off_t>(length)) != 0) fail();
  link_draft();
  return tag_;
}

void OutputFile::commit(bool durable) {
  if (draft_.empty()) return;
  if (durable && fsync(file_.number()) != 0) fail();
  link_draft();
  if (!file_.close() || rename(draft_.c_str(), path_.c_str()) != 0) fail();
  removal_.reset();
  if (durable) fsync(Descriptor{open(folder_of(path_).c_str(), O_RDONLY | O_CLOEXEC)}.number());
}

}  // namespace blockgraph
