#include "host/batch/jobs.hpp"

#include <algorithm>
#include <set>

#include "compiler/syntax/toml.hpp"
#include "host/batch/files.hpp"
#include "host/command/command.hpp"

namespace statewave::batch {
namespace {

constexpr std::size_t kMaxJobs = 100'000;

// A key with its value. Each constant under 'define' is one of these.
struct Setting {
  const toml::key* key;
  const toml::node* value;
  bool is_constant = false;

  [[nodiscard]] std::string name() const { return std::string(key->str()); }
  [[nodiscard]] bool is(std::string_view word) const { return !is_constant && key->str() == word; }
};

using Settings = std::vector<Setting>;

// Replaces the setting of the same key, if there is one.
void assign(Settings& settings, const Setting& setting) {
  std::erase_if(settings, [&](const Setting& earlier) {
    return earlier.is_constant == setting.is_constant && *earlier.key == *setting.key;
  });
  settings.push_back(setting);
}

// The options are those of 'check', so its own parser judges them. Throws UsageError.
void try_arguments(const std::vector<std::string>& arguments) {
  std::vector<const char*> words{"statewave", "check"};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  parse_options(words);
}

class JobReader {
 public:
  explicit JobReader(const std::filesystem::path& path) : source_(Source::read(path)) {}

  std::vector<Job> read() && {
    const toml::table root = parse_toml(source_);
    for (const auto& [key, value] : root) {
      if (key == "defaults") {
        defaults_ = settings_of(value, "'defaults'");
      } else if (key != "job") {
        fail(key.source(),
             fmt::format("there is no key '{}' here: use [defaults] and [[job]]", key.str()));
      } else if (!value.is_array()) {
        fail(key.source(), "each job starts with [[job]], in double brackets");
      }
    }
    Job unused;
    for (const Setting& setting : defaults_) {
      if (setting.is("name") || setting.is("sweep")) {
        fail(setting.key->source(), fmt::format("'{}' belongs in a [[job]]", setting.name()));
      }
      apply(setting, unused);
    }
    if (const toml::array* jobs = root["job"].as_array()) {
      for (const toml::node& job : *jobs) read_job(job);
    }
    if (jobs_.empty()) source_.fail(0, "the file has no [[job]]");
    return std::move(jobs_);
  }

 private:
  [[noreturn]] void fail(const toml::source_region& place, std::string message) const {
    source_.fail(offset_in(source_, place), std::move(message));
  }

  // In the order of the file.
  [[nodiscard]] Settings settings_of(const toml::node& table, std::string_view what,
                                     bool are_constants = false) const {
    if (!table.is_table()) fail(table.source(), fmt::format("{} must be a table", what));
    Settings settings;
    for (const auto& [key, value] : *table.as_table()) {
      if (key == "define" && !are_constants) {
        std::ranges::copy(settings_of(value, "'define', as in define = { N = 3 },", true),
                          std::back_inserter(settings));
      } else {
        settings.push_back({&key, &value, are_constants});
      }
    }
    std::ranges::sort(settings, [](const Setting& left, const Setting& right) {
      return left.key->source().begin < right.key->source().begin;
    });
    return settings;
  }

  [[nodiscard]] std::string text_of(const Setting& setting) const {
    const toml::node& value = *setting.value;
    if (value.is_integer()) return std::to_string(value.as_integer()->get());
    if (value.is_floating_point()) return fmt::format("{}", value.as_floating_point()->get());
    if (!value.is_string()) {
      fail(value.source(), fmt::format("'{}' takes one number or text in quotes", setting.name()));
    }
    const std::string& text = value.as_string()->get();
    if (text.find('\0') != std::string::npos) fail(value.source(), "a text has a zero byte");
    return text;
  }

  [[nodiscard]] static Settings items_of(const Setting& setting) {
    if (!setting.value->is_array()) return {setting};
    Settings items;
    for (const toml::node& item : *setting.value->as_array()) {
      items.push_back({setting.key, &item, setting.is_constant});
    }
    return items;
  }

  // How a value of a sweep, or the model, appears in the name of a job.
  [[nodiscard]] std::string label_of(const Setting& setting) const {
    std::string label;
    for (const Setting& item : items_of(setting)) {
      if (!label.empty()) label += '+';
      if (item.value->is_boolean()) {
        label += item.value->value_or(false) ? "true" : "false";
      } else if (setting.is("model")) {
        label += std::filesystem::path(text_of(item)).filename().string();
      } else {
        label += text_of(item);
      }
    }
    return label;
  }

  void read_job(const toml::node& table) {
    Settings settings = defaults_;
    Settings axes;
    std::string name;
    for (const Setting& setting : settings_of(table, "a job")) {
      if (setting.is("sweep")) {
        axes = settings_of(*setting.value, "'sweep'");
      } else if (setting.is("name")) {
        name = text_of(setting);
      } else {
        assign(settings, setting);
      }
    }
    std::size_t count = 1;
    for (const Setting& axis : axes) {
      if (!axis.value->is_array() || axis.value->as_array()->empty()) {
        fail(axis.value->source(), "a sweep takes a list of values, such as [2, 3, 4]");
      }
      count *= axis.value->as_array()->size();
      if (jobs_.size() + count > kMaxJobs) {
        fail(axis.value->source(), fmt::format("this makes more than {} jobs", kMaxJobs));
      }
    }
    for (std::size_t point = 0; point < count; ++point) {
      std::string suffix;
      std::size_t stride = count;
      for (const Setting& axis : axes) {
        const toml::array& values = *axis.value->as_array();
        stride /= values.size();
        const Setting chosen{axis.key, &values[point / stride % values.size()], axis.is_constant};
        assign(settings, chosen);
        if (!axis.is("model")) {
          suffix += fmt::format(",{}={}", axis.name(), label_of(chosen));
        } else if (!name.empty()) {
          suffix += ',' + label_of(chosen);
        }
      }
      add_job(table.source(), name, suffix, settings);
    }
  }

  void add_job(const toml::source_region& place, const std::string& name, const std::string& suffix,
               Settings settings) {
    // The files come first, and the order of the keys does not make another job.
    std::ranges::sort(settings, {}, [](const Setting& setting) {
      return std::tuple(!setting.is("model"), setting.is_constant, setting.key->str());
    });
    if (settings.empty() || !settings.front().is("model")) {
      Job unused;
      for (const Setting& setting : settings) apply(setting, unused);  // Perhaps it is misspelt.
      fail(place, "this job has no 'model'");
    }
    Job job;
    for (const Setting& setting : settings) apply(setting, job);
    try {
      try_arguments(job.arguments);
    } catch (const UsageError& error) {
      const auto blamed = std::ranges::find_if(settings, [&](const Setting& setting) {
        return std::string_view(error.what()).starts_with("--" + setting.name() + ' ');
      });
      fail(blamed != settings.end() ? blamed->value->source() : place, error.what());
    }
    job.name = (name.empty() ? label_of(settings.front()) : name) + suffix;
    job.stem = file_name_for(job.name);
    if (!stems_.insert(job.stem).second) {
      fail(place, fmt::format("two jobs are called '{}'; give each its own 'name'", job.name));
    }
    jobs_.push_back(std::move(job));
  }

  void apply(const Setting& setting, Job& job) const try {
    const toml::node& value = *setting.value;
    const auto option = [&] { return cxxopts::KeyValue(setting.name(), text_of(setting)); };
    if (setting.is_constant) {
      job.arguments.push_back(fmt::format("--define={}={}", setting.name(), text_of(setting)));
    } else if (setting.is("model")) {
      add_files(setting, job);
    } else if (setting.is("expect")) {
      job.expected = value.value_or(std::string());
      if (job.expected != "pass" && job.expected != "fail" && job.expected != "error") {
        fail(value.source(), R"('expect' takes "pass", "fail" or "error")");
      }
    } else if (setting.is("checkpoint")) {
      if (!value.is_boolean()) fail(value.source(), "'checkpoint' takes true or false");
      job.has_checkpoint = value.value_or(false);
    } else if (setting.is("backend")) {
      job.backend = backend_choice(option());
    } else if (setting.is("threads")) {
      job.threads = command::thread_count(option());
    } else if (setting.is("memory")) {
      job.memory = size_in_bytes(option());
    } else if (setting.is("time-limit")) {
      job.time_limit = positive(option(), 1e18, "a positive number of seconds");
    } else if (setting.is("checkpoint-every")) {
      const double seconds = positive(option(), 1e18, "a positive number of seconds");
      job.storage.push_back(fmt::format("--checkpoint-every={}", seconds));
    } else if (setting.is("spill")) {
      job.storage.push_back("--spill=" + text_of(setting));  // Only the job's node need have it.
    } else {
      for (const Setting& item : items_of(setting)) add_option(item, job);
    }
  } catch (const UsageError& error) {
    fail(setting.value->source(), error.what());
  }

  void add_files(const Setting& setting, Job& job) const {
    const Settings files = items_of(setting);
    const auto is_path = [](const Setting& file) {
      return !file.value->value_or(std::string_view()).empty();
    };
    if (files.empty() || !std::ranges::all_of(files, is_path)) {
      fail(setting.value->source(), "'model' takes a path in quotes, or a list of them");
    }
    for (const Setting& file : files) {
      const std::string path = text_of(file);
      job.arguments.push_back(path.starts_with('-') ? "./" + path : path);
    }
  }

  void add_option(const Setting& setting, Job& job) const {
    const std::string key = setting.name();
    const bool is_flag = setting.value->is_boolean();
    const bool may_exist =
        key.size() > 1 && key.front() != '-' && key != "help" && key != "version" &&
        key != "json" && !setting.value->is_table() &&
        key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
    const std::string unknown = fmt::format(
        "there is no key '{}': a job takes name, model, expect, checkpoint, define, sweep and the "
        "options of 'statewave check'",
        key);
    if (!may_exist) fail(setting.key->source(), unknown);
    std::string argument = is_flag ? "--" + key : fmt::format("--{}={}", key, text_of(setting));
    try {
      try_arguments({"--help", argument});  // With --help, only the form of an option is judged.
    } catch (const UsageError& error) {
      if (std::string_view(error.what()).find("does not exist") != std::string_view::npos) {
        fail(setting.key->source(), unknown);
      }
      fail(setting.value->source(),
           fmt::format("'{}' takes {}", key, is_flag ? "a number or text" : "true or false"));
    }
    if (!is_flag || setting.value->value_or(false)) job.arguments.push_back(std::move(argument));
  }

  Source source_;
  Settings defaults_;
  std::vector<Job> jobs_;
  std::set<std::string> stems_;
};

}  // namespace

std::vector<Job> read_jobs(const std::filesystem::path& path) {
  return JobReader(path).read();
}

}  // namespace statewave::batch
