// Picks the language by a file's extension.
#pragma once

#include "compiler/network/task.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave {

// Whether its extension is that of a model.
bool is_model_file(const std::filesystem::path& path);

// Whether it holds formulas or patterns, which go with any model.
bool is_property_file(const std::filesystem::path& path);

// Whether its language does, in the names of events and values.
bool ignores_case(const std::filesystem::path& model);

// Whether a file is no model of its own, but goes with this one.
bool goes_with(const std::filesystem::path& model, const std::filesystem::path& other);

// These throw InputError.
// The tasks keep a reference to the context.
std::vector<Task> plan_tasks(const std::filesystem::path& path, ReadContext& context);
Network compile_file(const std::filesystem::path& path, ReadContext& context);  // Its first task.
// One component of an architecture on its own, with every event open.
Network compile_component(const std::filesystem::path& path, const std::string& name,
                          ReadContext& context);
void parse_file(const std::filesystem::path& path, ReadContext& context);
std::vector<std::string> evaluate_in_file(const std::filesystem::path& path,
                                          const std::string& formula, ReadContext& context);

}  // namespace statewave
