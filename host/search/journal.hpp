// One search's part of a checkpoint. docs/checkpoints.md describes the records.
#pragma once

#include "host/checkpoint/archive.hpp"
#include "host/search/milestone.hpp"
#include "host/search/supplier.hpp"

namespace statewave {

class Journal {
 public:
  // The supplier is null for a model without an evaluator.
  Journal(Archive& archive, std::string name, const Model& model, Supplier* supplier);

  // Loads what was saved into all three. False if there is nothing. Throws InputError,
  // std::bad_alloc, and whatever `poll` throws.
  bool restore(Milestone& milestone, Engine& engine, const std::function<void()>& poll);

  [[nodiscard]] bool is_due() const { return archive_.is_due(); }

  // Adds the levels that are new. If it fails, there is a warning, and the checkpoint is as it was.
  void save(const Milestone& milestone, Engine& engine);

 private:
  [[nodiscard]] const Layout& layout() const {
    return supplier_ != nullptr ? supplier_->layout() : model_.layout;
  }
  void append_news(const Milestone& milestone, Engine& engine, Evaluator::Bookmark& bookmark);
  [[nodiscard]] Numbers describe(const Milestone& milestone, Engine& engine) const;
  void read_milestone(NumberReader& reader, Milestone& milestone) const;
  [[nodiscard]] Layout read_layout(NumberReader& reader) const;
  void feed(const StateSink& sink, const std::function<void()>& poll) const;

  Archive& archive_;
  std::string name_;
  const Model& model_;
  Supplier* supplier_;
  std::size_t saved_levels_ = 0;
  bool saved_all_ = false;
  Evaluator::Bookmark bookmark_;
};

}  // namespace statewave
