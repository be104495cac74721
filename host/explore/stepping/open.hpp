// Makes the stepper that suits a model.
#pragma once

#include "host/explore/stepping/stepper.hpp"

namespace statewave::explore {

bool is_script(const std::filesystem::path& path);
bool is_machine(const std::filesystem::path& path);

// Which part of a model is meant, beyond what the settings of its context say.
struct Part {
  std::optional<u32> assertion;          // Of a script: the process of the one in this place.
  std::optional<std::string> component;  // Of a protocol or an architecture: this one alone.
  std::string search;  // Of an architecture: the one that its checks name, or else the flat one.
  bool is_checked = false;  // Then a warning names the assertions that no stepper checks.
};

// The stepper keeps a reference to the context. Throws InputError.
std::unique_ptr<Stepper> open_stepper(const std::filesystem::path& path, ReadContext& context,
                                      const Part& part = {});

}  // namespace statewave::explore
