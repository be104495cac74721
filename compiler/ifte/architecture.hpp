// An architecture of idealised fault-tolerant elements, as its file describes it.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "compiler/store/names.hpp"
#include "compiler/syntax/source.hpp"

namespace statewave::ifte {

inline constexpr u32 kNone = ~u32{0};

using Exceptions = std::set<u32>;

// One way to be called.
struct Link {
  u32 caller = 0;
  u32 callee = 0;
  u32 interface = 0;
  u32 failover = kNone;  // The link to the callee's next replica.
};

// What an element does for a call on one interface.
struct Service {
  Exceptions raises;
  Exceptions rejects;
  std::set<u32> calls;  // Links.

  // The rest is derived by `derive_flow`, and stays empty if no client's call leads here.
  std::set<u32> callers;               // Links.
  std::map<u32, Exceptions> ways_out;  // For each exception that can arise, what it leaves as.
  Exceptions failures;                 // What the ones that are not masked leave as.
  Exceptions signalled;                // All that a caller can get.
};

struct Element {
  enum Kind : u8 { kClient, kComponent, kConnector };

  std::string name;
  Kind kind = kComponent;
  bool is_opened = false;
  bool retries = false;
  std::map<u32, Service> services;  // By interface. A client has one, under kNone.
  Exceptions masks;                 // These three hold the subtypes too, under subsumption.
  std::optional<Exceptions> signals;
  std::map<u32, Exceptions> converts;
  u32 layer = 0;  // The most calls that can lead to it.
};

struct Architecture {
  struct Property {
    std::string name;
    Source text;
  };

  explicit Architecture(Source file) : source(std::move(file)) {}

  [[nodiscard]] const Service& service_of(const Link& link) const {
    return elements[link.callee].services.at(link.interface);
  }

  Source source;
  Names exceptions;
  std::vector<std::vector<u32>> supertypes;  // The direct ones. None without subsumption.
  Names interfaces;
  std::vector<Exceptions> declared;  // By interface.
  std::vector<Element> elements;
  std::vector<u32> order;  // Of the elements, each before those that it calls.
  std::vector<Link> links;
  std::vector<u32> followed;  // Exceptions.
  std::vector<Property> properties;
};

// Throws InputError.
std::shared_ptr<const Architecture> read_architecture(const Source& source, ReadContext& context);

}  // namespace statewave::ifte
