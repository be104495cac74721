#include "compiler/syntax/source.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <memory>
#include <system_error>

#include "compiler/limits.hpp"
#include "compiler/syntax/lexer.hpp"

namespace statewave {
namespace {

constexpr std::size_t kExcerptBytes = 80;  // On each side of the caret.
constexpr std::size_t kMaxWarnings = 10;

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

}  // namespace

std::string digest_of(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Source::Source(std::filesystem::path path, std::string text)
    : path_(std::move(path)), text_(std::move(text)) {
  if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  unify_line_ends(text_);
  if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
    fail(zero, "a zero byte: this file is binary or UTF-16, and a model must be UTF-8 text");
  }
}

Source Source::read(const std::filesystem::path& path) {
  const Source unread(path, "");
  const auto refuse_size = [&] {
    unread.fail(0,
                fmt::format("the file holds more than the limit of {} bytes", limits::kFileBytes));
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) unread.fail(0, "cannot open the file: " + std::generic_category().message(errno));

  constexpr unsigned kChunk = 1 << 16;
  std::string text;
  std::error_code no_size;
  if (const u64 size = std::filesystem::file_size(path, no_size); !no_size) {
    if (size > limits::kFileBytes) refuse_size();
    text.reserve(size + kChunk);
  }
  for (;;) {
    const std::size_t start = text.size();
    text.resize(start + kChunk);
    const int count = gzread(file.get(), &text[start], kChunk);
    text.resize(start + static_cast<std::size_t>(std::max(count, 0)));
    if (text.size() > limits::kFileBytes) refuse_size();
    if (count <= 0 || text.find('\0', start) != std::string::npos) break;
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) {
    unread.fail(0, "cannot read the file: " + std::generic_category().message(errno));
  }
  if (status != Z_OK) unread.fail(0, "the compressed file is truncated or damaged");
  return {path, std::move(text)};
}

Source Source::within(const Source& outer, std::size_t offset, std::string text) {
  Source inner(outer.path_, std::move(text));
  inner.outer_ = &outer;
  inner.outer_offset_ = offset;
  return inner;
}

Diagnostic Source::diagnose(Diagnostic::Severity severity, std::size_t offset,
                            std::string message) const {
  if (outer_ != nullptr) {
    return outer_->diagnose(severity, std::min(outer_offset_ + offset, outer_->text_.size()),
                            std::move(message));
  }
  const std::string_view head = text().substr(0, offset);
  std::string_view before = head.substr(head.rfind('\n') + 1);
  std::string_view after = text().substr(offset, text().find('\n', offset) - offset);
  const auto line = static_cast<std::size_t>(std::ranges::count(head, '\n')) + 1;
  const auto column = static_cast<std::size_t>(std::ranges::count_if(before, starts_character)) + 1;

  // Clip at whole characters.
  if (before.size() > kExcerptBytes) before.remove_prefix(before.size() - kExcerptBytes);
  while (!before.empty() && !starts_character(before.front())) before.remove_prefix(1);
  std::size_t length = std::min(after.size(), kExcerptBytes);
  while (length > 0 && length < after.size() && !starts_character(after[length])) --length;
  after = after.substr(0, length);
  return {severity, std::move(message),  path_.string(),    line,
          column,   std::string(before), std::string(after)};
}

void Source::fail(std::size_t offset, std::string message) const {
  throw InputError(diagnose(Diagnostic::kError, offset, std::move(message)));
}

Source ReadContext::read(const std::filesystem::path& path) {
  Source source = Source::read(path);
  inputs.push_back({path, source.digest()});
  return source;
}

void ReadContext::warn(const Source& source, std::size_t offset, std::string message,
                       std::source_location caller) {
  const std::size_t count = ++counts_[{caller.file_name(), caller.line()}];
  if (count > kMaxWarnings) return;
  if (count == kMaxWarnings) message += " (further warnings of this kind are left out)";
  warnings.push_back(source.diagnose(Diagnostic::kWarning, offset, std::move(message)));
}

std::filesystem::path ReadContext::find(const Source& from, std::size_t offset,
                                        const std::vector<std::string>& names) const {
  std::vector<std::filesystem::path> folders{from.path().parent_path()};
  folders.insert(folders.end(), search_path.begin(), search_path.end());
  std::error_code unknown;
  for (const std::filesystem::path& folder : folders) {
    for (const std::string& name : names) {
      if (is_regular_file(folder / name, unknown)) return folder / name;
    }
  }
  from.fail(offset, fmt::format("there is no file {} beside this one{}", in_quotes(names.front()),
                                folders.size() > 1 ? " or on the search path" : ""));
}

std::string extension_of(const std::filesystem::path& path) {
  const std::string last = lower_case(path.extension().string());
  return last == ".gz" ? lower_case(path.stem().extension().string()) + last : last;
}

}  // namespace statewave
