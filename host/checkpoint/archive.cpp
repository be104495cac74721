#include "host/checkpoint/archive.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

namespace statewave {
namespace {

constexpr int kCheckpointFormat = 1;
constexpr int kCompressionLevel = -5;  // Any harder, and saving would take as long as searching.
constexpr const char* kManifest = "checkpoint.json";
constexpr const char* kRecordsExtension = ".records";

static_assert(std::endian::native == std::endian::little, "records hold words as they are");

struct RecordHead {
  u64 kind = 0;
  u64 numbers = 0;
  u64 packed_bytes = 0;
};

// False if the file ends first.
bool read_head(const File& file, u64 offset, RecordHead& head) {
  return file.read(offset, {reinterpret_cast<char*>(&head), sizeof head});
}

std::string text_of(const nlohmann::json& json, int indent = -1) {
  return json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string list_options(const nlohmann::json& options) {
  if (options.empty()) return "none";
  return fmt::format("{}", fmt::join(options.get<std::vector<std::string>>(), " "));
}

}  // namespace

Archive::Archive(std::filesystem::path folder, Subject subject, double interval,
                 std::function<void(std::string)> warn)
    : folder_(std::move(folder)),
      subject_(std::move(subject)),
      interval_(interval),
      warn_(std::move(warn)) {
  try {
    open();
  } catch (const std::system_error& error) {
    refuse("cannot be used: " + error.code().message());
  } catch (const nlohmann::json::exception&) {
    refuse(fmt::format("is damaged: {} is no manifest", kManifest));
  }
}

void Archive::refuse(std::string_view reason) const {
  throw InputError({.message = fmt::format("the checkpoint in '{}' {}", folder_.string(), reason)});
}

std::filesystem::path Archive::path_of(const std::string& name) const {
  return folder_ / (name + kRecordsExtension);
}

void Archive::open() {
  create_directories(folder_);
  if (!lock_.emplace(folder_, O_RDONLY | O_DIRECTORY).try_lock()) {
    refuse("is in use by another run");
  }
  if (exists(folder_ / kManifest)) {
    read_manifest();
    for (const auto& [name, extent] : files_) verify(name, extent);
    return;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().extension() != kRecordsExtension) continue;
    refuse(fmt::format("is damaged: {} is missing", kManifest));
  }
  write_manifest(files_);
}

void Archive::read_manifest() {
  nlohmann::json manifest = nlohmann::json::parse(std::ifstream(folder_ / kManifest));
  if (manifest.at("format") != kCheckpointFormat) {
    refuse(fmt::format("has format {}, and this program reads format {}",
                       text_of(manifest["format"]), kCheckpointFormat));
  }
  const std::string checksum = manifest.at("checksum");
  manifest.erase("checksum");
  if (checksum != digest_of(text_of(manifest))) {
    refuse(fmt::format("is damaged: {} does not match its checksum", kManifest));
  }
  const nlohmann::json& inputs = manifest.at("inputs");
  for (std::size_t i = 0; i < std::max(inputs.size(), subject_.inputs.size()); ++i) {
    if (i < std::min(inputs.size(), subject_.inputs.size()) &&
        inputs[i].at("digest") == subject_.inputs[i].digest) {
      continue;
    }
    refuse(i < inputs.size()
               ? fmt::format("is of another model, or of another version of '{}'",
                             inputs[i].at("file").get<std::string>())
               : fmt::format("is of a model without '{}'", subject_.inputs[i].file.string()));
  }
  if (text_of(manifest.at("options")) != text_of(subject_.options)) {
    refuse("was made with other options: " + list_options(manifest["options"]));
  }
  for (const auto& [name, extent] : manifest.at("records").items()) {
    files_[name] = {extent.at("bytes"), extent.at("checksum")};
  }
}

void Archive::write_manifest(const Files& files) const {
  nlohmann::json manifest{{"format", kCheckpointFormat},
                          {"inputs", nlohmann::json::array()},
                          {"options", subject_.options},
                          {"records", nlohmann::json::object()}};
  for (const auto& [file, digest] : subject_.inputs) {
    manifest["inputs"].push_back({{"file", file.string()}, {"digest", digest}});
  }
  for (const auto& [name, extent] : files) {
    manifest["records"][name] = {{"bytes", extent.bytes}, {"checksum", extent.checksum}};
  }
  manifest["checksum"] = digest_of(text_of(manifest));
  write_atomically(folder_ / kManifest, text_of(manifest, 2) + '\n');
}

void Archive::verify(const std::string& name, Extent extent) const {
  const auto damaged = [&](std::string_view how) {
    refuse(fmt::format("is damaged: {}{} {}", name, kRecordsExtension, how));
  };
  if (!exists(path_of(name))) damaged("is missing");
  if (file_size(path_of(name)) < extent.bytes) damaged("is cut short");
  const File file(path_of(name), O_RDONLY);
  Extent found;
  std::string record;
  for (RecordHead head; found.bytes < extent.bytes; found.bytes += record.size()) {
    if (!read_head(file, found.bytes, head) || head.packed_bytes > extent.bytes) break;
    record.resize(sizeof head + head.packed_bytes);
    if (!file.read(found.bytes, record)) break;
    found.checksum = XXH3_64bits_withSeed(record.data(), record.size(), found.checksum);
  }
  if (found != extent) damaged("does not match its checksum");
}

void Archive::for_each_record(const std::string& name,
                              const std::function<void(const Record&)>& visit) const {
  if (!has(name)) return;
  const File file(path_of(name), O_RDONLY);
  RecordHead head;
  for (u64 offset = 0; offset < files_.at(name).bytes; offset += sizeof head + head.packed_bytes) {
    const auto read = [&] {
      std::string packed(head.packed_bytes, 0);
      Numbers numbers(head.numbers);
      const std::size_t bytes = numbers.size() * sizeof(u64);
      if (!file.read(offset + sizeof head, packed) ||
          ZSTD_decompress(numbers.data(), bytes, packed.data(), packed.size()) != bytes) {
        refuse("changed while it was read");
      }
      return numbers;
    };
    if (!read_head(file, offset, head)) refuse("changed while it was read");
    visit({head.kind, read});
  }
}

void Archive::append(const std::string& name, u64 kind, std::span<const u64> numbers) {
  RecordHead head{kind, numbers.size()};
  std::string record(sizeof head + ZSTD_compressBound(numbers.size_bytes()), 0);
  head.packed_bytes = ZSTD_compress(&record[sizeof head], record.size() - sizeof head,
                                    numbers.data(), numbers.size_bytes(), kCompressionLevel);
  if (ZSTD_isError(head.packed_bytes) != 0) throw std::bad_alloc();
  std::memcpy(record.data(), &head, sizeof head);
  record.resize(sizeof head + head.packed_bytes);

  Extent& extent = pending_[name];
  File(path_of(name), O_WRONLY | O_CREAT).write(extent.bytes, record);
  extent = {extent.bytes + record.size(),
            XXH3_64bits_withSeed(record.data(), record.size(), extent.checksum)};
}

bool Archive::commit(const std::function<void()>& work) {
  std::string failure;
  bool is_kept = false;
  try {
    pending_ = files_;
    work();
    for (const auto& [name, extent] : pending_) {
      if (!has(name) || extent != files_[name]) File(path_of(name), O_WRONLY).sync();
    }
    write_manifest(pending_);
    files_.swap(pending_);
    is_kept = true;
    // Nothing that the old manifest names may go before the new one is sure to last.
    File(folder_, O_RDONLY | O_DIRECTORY).sync();
  } catch (const std::system_error& error) {
    failure = error.code().message();
  } catch (const std::bad_alloc&) {
    failure = "out of memory";
  }
  if (!is_kept || failure.empty()) sweep();
  since_commit_ = {};
  if (!std::exchange(has_warned_, !failure.empty()) && has_warned_) {
    warn_(fmt::format("the checkpoint in '{}' could not be brought up to date: {}",
                      folder_.string(), failure));
  }
  return is_kept;
}

void Archive::sweep() const {
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, unknown)) {
    if (entry.path().extension() == ".partial" && entry.path().stem().stem() == kManifest) {
      remove(entry.path(), unknown);
    }
    if (entry.path().extension() != kRecordsExtension) continue;
    const auto named = files_.find(entry.path().stem());
    if (named == files_.end()) {
      remove(entry.path(), unknown);
    } else if (entry.file_size(unknown) > named->second.bytes) {
      resize_file(entry.path(), named->second.bytes, unknown);
    }
  }
}

}  // namespace statewave
