#include "host/pages/layers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace statewave {
namespace {

// Layers lie on the even ranks and labels on the odd ones. A link has an item on each rank that it
// passes, and bends only between ranks. One within a layer turns back in the rank below.
class Layering {
 public:
  Layering(std::span<const u32> layers, std::span<const LayerLink> links,
           std::span<const int> widths)
      : links_(links) {
    for (const u32 layer : layers) add_item(2 * layer, kNodeHeight);
    nodes_ = static_cast<u32>(items_.size());
    for (const LayerLink& link : links) add_chain(link);
    for (u32 node = 0; node < nodes_; ++node) {
      Item& item = items_[node];
      const auto ports = static_cast<int>(std::max(item.sides[0].size(), item.sides[1].size()));
      item.left = item.right = std::max(ports - 1, 0) * kPortPitch / 2 + kNodeHeight / 2 + 1;
      if (!widths.empty()) item.left = item.right = std::max(item.left, widths[node] / 2);
    }
  }

  LayeredDrawing draw() {
    order_ranks();
    place_across();
    LayeredDrawing drawing;
    place_down(drawing);
    for (u32 node = 0; node < nodes_; ++node) {
      const Item& item = items_[node];
      drawing.nodes.push_back(
          {x_of(node) - item.left, tops_[item.rank], 2 * item.left, kNodeHeight});
    }
    for (u32 link = 0; link < chains_.size(); ++link) drawing.routes.push_back(route(link));
    return drawing;
  }

 private:
  static constexpr int kNodeHeight = 24;
  static constexpr int kPortPitch = 10;
  static constexpr int kClearance = 6;
  static constexpr int kSpacing = 4;
  static constexpr int kMargin = 22;
  static constexpr int kSweeps = 16;
  static constexpr int kRelaxations = 80;

  struct Tie {
    u32 item = 0;
    u32 end = 0;  // Twice the link, and one more on the side of its target.
  };

  struct Item {
    u32 rank = 0;
    int left = kClearance;
    int right = kClearance;
    double x = 0;
    std::vector<Tie> sides[2];  // Above and below.
  };

  u32 add_item(u32 rank, int height) {
    if (rank >= ranks_.size()) ranks_.resize(rank + 1);
    heights_.resize(ranks_.size());
    heights_[rank] = std::max(heights_[rank], height);
    ranks_[rank].push_back(static_cast<u32>(items_.size()));
    items_.push_back({rank});
    return ranks_[rank].back();
  }

  void add_chain(const LayerLink& link) {
    const u32 first = items_[link.from].rank;
    const u32 last = items_[link.to].rank;
    const auto onward = [&](u32 rank) { return last < first ? rank - 1 : rank + 1; };
    std::vector<u32> chain{link.from, add_item(onward(first), link.label_height)};
    items_.back().right += link.label_width + kClearance + (first == last ? kPortPitch / 2 : 0);
    items_.back().left += first == last ? kPortPitch / 2 : 0;
    for (u32 rank = onward(onward(first)); first != last && rank != last; rank = onward(rank))
      chain.push_back(add_item(rank, 0));
    chain.push_back(link.to);
    const auto end = static_cast<u32>(2 * chains_.size());
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const bool descends = items_[chain[i - 1]].rank < items_[chain[i]].rank;
      items_[chain[i - 1]].sides[descends ? 1 : 0].push_back({chain[i], end});
      items_[chain[i]].sides[descends ? 0 : 1].push_back({chain[i - 1], end + 1});
    }
    chains_.push_back(std::move(chain));
  }

  void number(const std::vector<u32>& rank) {
    for (std::size_t i = 0; i < rank.size(); ++i)
      items_[rank[i]].x = (static_cast<double>(i) + 0.5) / static_cast<double>(rank.size());
  }

  [[nodiscard]] u64 count_crossings() const {
    u64 crossings = 0;
    for (const std::vector<u32>& rank : ranks_) {
      std::vector<double> earlier;
      for (const u32 item : rank) {
        for (const Tie tie : items_[item].sides[1]) {
          crossings += static_cast<u64>(
              std::ranges::count_if(earlier, [&](double x) { return x > items_[tie.item].x; }));
        }
        for (const Tie tie : items_[item].sides[1]) earlier.push_back(items_[tie.item].x);
      }
    }
    return crossings;
  }

  // Sorts each rank by the mean place of its neighbours, downwards and upwards in turn.
  void order_ranks() {
    for (const std::vector<u32>& rank : ranks_) number(rank);
    std::vector<std::vector<u32>> best = ranks_;
    u64 fewest = count_crossings();
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (std::size_t i = 0; i < ranks_.size(); ++i) {
        std::vector<u32>& rank = ranks_[sweep % 2 == 0 ? i : ranks_.size() - 1 - i];
        for (const u32 member : rank) {
          Item& item = items_[member];
          const std::vector<Tie>& ties = item.sides[item.sides[sweep % 2].empty() ? 0 : sweep % 2];
          double sum = 0;
          for (const Tie tie : ties) sum += items_[tie.item].x;
          if (!ties.empty()) item.x = sum / static_cast<double>(ties.size());
        }
        std::ranges::stable_sort(rank, {}, [&](u32 item) { return items_[item].x; });
        number(rank);
      }
      if (const u64 crossings = count_crossings(); crossings < fewest) {
        fewest = crossings;
        best = ranks_;
      }
    }
    ranks_ = std::move(best);
  }

  // Moves the items of a rank as near to their neighbours as their order and widths allow, by
  // pooling those that collide. Long lines pull harder, and so come out straight.
  void relax(const std::vector<u32>& rank) {
    struct Pool {
      double sum = 0;
      double weight = 0;
      std::size_t end = 0;

      [[nodiscard]] double mean() const { return sum / weight; }
    };
    std::vector<Pool> pools;
    std::vector<double> offsets;
    for (std::size_t i = 0; i < rank.size(); ++i) {
      const Item& item = items_[rank[i]];
      offsets.push_back(i == 0 ? 0
                               : offsets.back() + items_[rank[i - 1]].right + item.left + kSpacing);
      Pool pool{0.01 * (item.x - offsets[i]), 0.01, i + 1};
      for (const std::vector<Tie>& side : item.sides) {
        for (const Tie tie : side) {
          const double weight = rank[i] >= nodes_ && tie.item >= nodes_ ? 4 : 1;
          pool.sum += weight * (items_[tie.item].x - offsets[i]);
          pool.weight += weight;
        }
      }
      for (; !pools.empty() && pools.back().mean() > pool.mean(); pools.pop_back()) {
        pool.sum += pools.back().sum;
        pool.weight += pools.back().weight;
      }
      pools.push_back(pool);
    }
    std::size_t i = 0;
    for (const Pool& pool : pools) {
      for (; i < pool.end; ++i) items_[rank[i]].x = pool.mean() + offsets[i];
    }
  }

  // Where an item can be without moving another.
  [[nodiscard]] std::pair<double, double> room_of(u32 number) const {
    const Item& item = items_[number];
    const std::vector<u32>& rank = ranks_[item.rank];
    const auto place = std::ranges::find(rank, number);
    std::pair room(std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max());
    if (place != rank.begin())
      room.first = items_[place[-1]].x + items_[place[-1]].right + item.left + kSpacing;
    if (place + 1 != rank.end())
      room.second = items_[place[1]].x - items_[place[1]].left - item.right - kSpacing;
    return {std::min(room.first, item.x), std::max(room.second, item.x)};
  }

  // Puts as many items of a line in a row as have room on one upright.
  void straighten(const std::vector<u32>& chain) {
    for (std::size_t begin = 1, end = 1; begin + 1 < chain.size(); begin = end) {
      auto [low, high] = room_of(chain[begin]);
      double sum = 0;
      for (; end + 1 < chain.size(); ++end) {
        const auto [least, most] = room_of(chain[end]);
        if (least > high || most < low) break;
        low = std::max(low, least);
        high = std::min(high, most);
        sum += items_[chain[end]].x;
      }
      for (std::size_t i = begin; i < end; ++i)
        items_[chain[i]].x = std::clamp(sum / static_cast<double>(end - begin), low, high);
    }
  }

  void place_across() {
    for (int round = 0; round < kRelaxations; ++round) {
      for (std::size_t i = 0; i < ranks_.size(); ++i)
        relax(ranks_[round % 2 == 0 ? i : ranks_.size() - 1 - i]);
    }
    for (const std::vector<u32>& chain : chains_) straighten(chain);
    double least = std::numeric_limits<double>::max();
    for (const Item& item : items_) least = std::min(least, item.x - item.left);
    for (Item& item : items_) item.x += kMargin - least;
    for (Item& item : items_) {
      for (std::vector<Tie>& side : item.sides)
        std::ranges::stable_sort(side, {}, [&](Tie tie) { return items_[tie.item].x; });
    }
  }

  // A gap grows with the width that its lines have to cross.
  void place_down(LayeredDrawing& drawing) {
    drawing.height = kMargin;
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
      int reach = 0;
      for (const u32 item : ranks_[rank]) {
        drawing.width = std::max(drawing.width, x_of(item) + items_[item].right + kMargin);
        for (const Tie tie : items_[item].sides[1])
          reach = std::max(reach, std::abs(x_of(item) - x_of(tie.item)));
      }
      tops_.push_back(drawing.height);
      drawing.height += heights_[rank] + std::min(12 + reach / 5, 90);
    }
  }

  [[nodiscard]] int x_of(u32 item) const { return static_cast<int>(std::lround(items_[item].x)); }

  [[nodiscard]] LayeredDrawing::Point port(u32 node, u32 end) const {
    const Item& item = items_[node];
    const bool is_below = std::ranges::count(item.sides[1], end, &Tie::end) != 0;
    const std::vector<Tie>& side = item.sides[is_below ? 1 : 0];
    const auto place = static_cast<int>(std::ranges::find(side, end, &Tie::end) - side.begin());
    return {x_of(node) + (2 * place + 1 - static_cast<int>(side.size())) * kPortPitch / 2,
            tops_[item.rank] + (is_below ? kNodeHeight : 0)};
  }

  [[nodiscard]] LayeredDrawing::Route route(u32 link) const {
    const std::vector<u32>& chain = chains_[link];
    const LayeredDrawing::Point first = port(chain.front(), 2 * link);
    const LayeredDrawing::Point last = port(chain.back(), 2 * link + 1);
    const Item& labelled = items_[chain[1]];
    const int label_width = links_[link].label_width;
    LayeredDrawing::Route route{{first},
                                {x_of(chain[1]) + labelled.right - kClearance - label_width,
                                 tops_[labelled.rank], label_width, links_[link].label_height}};
    if (first.y == last.y) {
      const int half = first.x < last.x ? kPortPitch / 2 : -kPortPitch / 2;
      route.points.push_back({x_of(chain[1]) - half, route.label.y + 2});
      route.points.push_back({x_of(chain[1]) + half, route.label.y + 2});
    }
    for (std::size_t i = 1; first.y != last.y && i + 1 < chain.size(); ++i) {
      const int top = tops_[items_[chain[i]].rank];
      const int bottom = top + std::max(heights_[items_[chain[i]].rank], 1);
      route.points.push_back({x_of(chain[i]), first.y < last.y ? top : bottom});
      route.points.push_back({x_of(chain[i]), first.y < last.y ? bottom : top});
    }
    route.points.push_back(last);
    return route;
  }

  std::span<const LayerLink> links_;
  std::vector<Item> items_;  // The nodes come first.
  u32 nodes_ = 0;
  std::vector<std::vector<u32>> chains_;  // By link: its items, the second of which has the label.
  std::vector<std::vector<u32>> ranks_;
  std::vector<int> heights_;
  std::vector<int> tops_;
};

}  // namespace

LayeredDrawing lay_out_layers(std::span<const u32> layers, std::span<const LayerLink> links,
                              std::span<const int> widths) {
  return Layering(layers, links, widths).draw();
}

}  // namespace statewave
