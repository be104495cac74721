#include "compiler/logic/specification.hpp"

#include <stdexcept>

#include "compiler/compositional/reduction.hpp"
#include "compiler/logic/monitor.hpp"
#include "compiler/logic/vocabulary.hpp"

namespace statewave::logic {

void Specification::read_file(const std::filesystem::path& path) {
  is_given_ = true;
  const Source& source = sources_.emplace_back(context_.read(path));
  if (extension_of(path) == ".mcl") {
    if (is_fair()) warn({&source}, "--fair has no effect on the mu-calculus");
    properties_.push_back({path.filename().string(), read_mcl(sources_, context_)});
    return;
  }
  for (Pattern& pattern : read_patterns(source)) {
    std::string name = pattern.name;
    properties_.push_back({std::move(name), std::move(pattern)});
  }
}

void Specification::add_pattern(const std::string& name, Source text, bool is_users) {
  const Source& source = sources_.emplace_back(std::move(text));
  if (!is_users) unspoken_.insert(&source);
  for (Pattern& pattern : read_patterns(source)) properties_.push_back({name, std::move(pattern)});
}

void Specification::read_formula(const std::string& ltl) {
  is_given_ = true;
  const Source& source = sources_.emplace_back("--ltl", ltl);
  properties_.push_back(
      {ltl, read_ltl({&source, 0, static_cast<u32>(source.text().size())}, false)});
}

void Specification::read_assertions(const Network& network) try {
  for (const auto& [name, place] : network.ltl_assertions) {
    // A machine often outlives an operation that its formula names, so that only gets a warning.
    refuse_unknown_names(properties_.emplace_back(Property{name, read_ltl(place, true)}), network,
                         false);
  }
} catch (const InputError& error) {
  Diagnostic diagnostic = error.diagnostic();
  diagnostic.message += "; --no-ltl leaves the LTL assertions out";
  throw InputError(std::move(diagnostic));
}

Network Specification::attach(Network network) {
  if (is_given_) {
    for (const Property& property : properties_) {
      refuse_unknown_names(property, network, context_.companions.empty());
    }
  } else {
    read_assertions(network);
  }
  for (const auto& property : network.properties) properties_.push_back(*property);
  // A language with properties of its own has already reduced the network for those.
  if (network.reduction && !properties_.empty())
    throw std::logic_error("a reduced network is given further properties");
  if (context_.settings.is_compositional && !network.reduction) {
    network =
        compositional::reduce(std::move(network), *this, [&context = context_] { context.poll(); });
  }
  if (!properties_.empty()) {
    network.specification = shared_from_this();
    monitor_if_safety(network);
  }
  if (network.deepen) {
    network.deepen = [self = shared_from_this(), deepen = std::move(network.deepen)](
                         const std::vector<bool>& fired, u64 states) -> std::optional<Network> {
      std::optional<Network> fuller = deepen(fired, states);
      if (!fuller) return std::nullopt;
      return self->attach(std::move(*fuller));
    };
  }
  return network;
}

// Once one property needs the graph, a monitor would only make that larger.
void Specification::monitor_if_safety(Network& network) const {
  std::vector<const Mcl*> formulas;
  std::vector<Check> checks;
  for (const Property& property : properties_) {
    if (formulas.emplace_back(std::get_if<Mcl>(&property.formula)) == nullptr) return;
    checks.push_back({.name = property.name, .kind = property.kind(), .is_monitored = true});
  }
  if (!Monitor::can_watch(formulas)) return;
  add_monitor(network, std::make_shared<Monitor>(std::move(formulas), network), checks);
}

void Specification::warn(const Place& place, const std::string& message) const {
  if (!unspoken_.contains(place.source)) context_.warn(*place.source, place.begin, message);
}

}  // namespace statewave::logic
