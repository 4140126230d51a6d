/// Reservoir resampling over time and space (Bitterli et al. 2020; Ouyang et al. 2021; Lin et al. 2022), the
/// same for direct and indirect light. A pixel's new sample meets two of the last frame's reservoirs: its own
/// and a neighbour's.
///
/// Reservoirs keep only samples that were found to be visible. The balance heuristic must then know which of
/// the pixels can see the chosen sample, and asks with a shadow ray from each; without those, shadows would
/// grow halos.
#pragma once

#include "kernel/path/shadow.hpp"
#include "kernel/realtime/stage.hpp"
#include "kernel/restir/source.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Reservoir {
  Source source;
  Float weight, confidence;
  Receiver receiver;
};

/// In one cache line.
struct PackedReservoir {
  Vec3 place;
  Int kind_and_confidence;
  Vec3 radiance;
  Float densest;
  Int axis;
  Float axis_length, extra, weight;
  Vec3 position;
  Int normal;

  [[nodiscard]] VOXLUME_KERNEL static PackedReservoir of(const Reservoir& r) {
    const Source& s = r.source;
    return {s.place,
            s.kind | floor_to_int(r.confidence) << 2,
            s.radiance,
            s.densest,
            pack_normal(s.axis),
            length(s.axis),
            s.extra,
            r.weight,
            r.receiver.position,
            pack_normal(r.receiver.normal)};
  }

  [[nodiscard]] VOXLUME_KERNEL Reservoir unpacked() const {
    return {{place, kind_and_confidence & 3, radiance, densest, unpack_normal(axis) * axis_length, extra},
            weight,
            to_float(kind_and_confidence >> 2),
            {position, unpack_normal(normal), 0.0f}};
  }
};
static_assert(sizeof(PackedReservoir) == layout::reservoir_words * sizeof(Float));

class Reuse : public Stage {
 public:
  /// What gets through to this pixel, to its past and to its neighbour.
  [[nodiscard]] VOXLUME_KERNEL static int summed_rows() { return row_shares; }

 protected:
  /// `fresh` has no confidence where the pixel wants no light. If it is `visible`, it needs no shadow ray.
  template <class Spawn, class Queues>
  VOXLUME_KERNEL void resample(Pixel pixel, Int index, const Reservoir& fresh, bool visible,
                               const Media& media, Spawn spawn, Queues& queues) const {
    const Mask wanted = fresh.confidence > 0.0f;
    const Int random =
        hash(hash(pixel.x() + (pixel.y << 16)) +
             (frame.seed + static_cast<std::uint32_t>(now.frame) * 0x9e3779b9u + (visible ? 1 : 0)));
    const Vec2 motion = Input(pictures().motion, pixel).vec2();
    const auto tap = [&](Int bits, float radius) VOXLUME_LAMBDA {
      const Vec2 aside = sample_disk({to_unit(bits), to_unit(bits << 16)});
      return Vec2{pixel.center().x + motion.x + aside.x * radius,
                  pixel.center().y + motion.y + aside.y * radius};
    };
    const Reservoir all[3] = {
        fresh, past(fresh, tap(random, temporal_radius), now.most_confidence),
        past(fresh, tap(hash(random), spatial_radius), now.most_confidence * neighbor_share)};

    Source chosen = fresh.source;
    Vec3 shares = splat(0.0f);
    Lottery lottery{to_unit(hash(random + 1))};
    Float chosen_worth = 0.0f;
    Int from = 0;
    for (int i = 0; i < 3; ++i) {
      const Float here = all[i].source.worth(fresh.receiver);
      const Float claims[3] = {here * fresh.confidence,
                               all[i].source.worth(all[1].receiver) * all[1].confidence,
                               all[i].source.worth(all[2].receiver) * all[2].confidence};
      const Float weight =
          select(claims[i] * all[i].weight > 0.0f,
                 claims[i] / (claims[0] + claims[1] + claims[2]) * here * all[i].weight, 0.0f);
      const Mask take = lottery.offer(weight);
      chosen = select(take, all[i].source, chosen);
      shares = select(take, {claims[0], claims[1], claims[2]}, shares);
      chosen_worth = select(take, here, chosen_worth);
      from = select(take, i, from);
    }

    const Float total = lottery.total;
    const Mask found = wanted & (total > 0.0f) & (total < far_away);
    // Of indirect light, a pixel's own past sees nearly all that it does.
    const Mask asks[3] = {visible ? found & (from != 0) : found,
                          now.unbiased || !visible ? found & (from != 1) & (shares.y > 0.0f) : no_lanes(),
                          found & (from != 2) & (shares.z > 0.0f)};
    for (int i = 0; i < 3; ++i) {
      rows.add(found & !asks[i], rows.row(index, i), {splat(1.0f), 0.0f});
      if (!any(asks[i])) continue;
      const Vec3 position = all[i].receiver.position;
      const Source::Arrival arrival = chosen.seen_from(position);
      queues.push(i, {{i == 0 ? spawn(arrival.direction) : position, arrival.direction,
                       select(asks[i], chosen.clear_distance(position, arrival), -1.0f)},
                      {splat(1.0f), media, rows.row(index, i)}});
    }
    rows.set(all_lanes(), index, row_shares, {shares, select(found, total / chosen_worth, 0.0f)});
    // Light from behind is not shared, as only the front of a surface is stored.
    const Float confidence = select(wanted & (fresh.receiver.all_round == 0.0f),
                                    fresh.confidence + all[1].confidence + all[2].confidence, 0.0f);
    store_record(pictures().reservoirs.words, first_row(pixel.x(), pixel.y), inside(pixel),
                 PackedReservoir::of({chosen, 0.0f, confidence, fresh.receiver}));
  }

  struct Outcome {
    Reservoir reservoir;
    Source::Arrival arrival;
    Vec3 weight;  ///< The light that arrives, over its pdf per unit solid angle.
  };

  /// Once the shadow rays are back.
  [[nodiscard]] VOXLUME_KERNEL Outcome settle(Pixel pixel, Int index) const {
    const auto [shares, tentative] = rows.get(index, row_shares);
    const Vec3 through = rows.get(index, 0).color;
    const auto share = [&](int i, Float claim) VOXLUME_LAMBDA {
      return select(max_component(rows.get(index, i).color) > 0.0f, claim, 0.0f);
    };
    const Float weight = select(
        max_component(through) > 0.0f,
        tentative * (shares.x + shares.y + shares.z) / (shares.x + share(1, shares.y) + share(2, shares.z)),
        0.0f);

    const Int row = first_row(min(pixel.x(), now.columns - 1), pixel.y);
    auto packed = load_record<PackedReservoir>(pictures().reservoirs.words, row);
    packed.weight = weight;
    store_rows(pictures().reservoirs.words, row + 2, inside(pixel),
               reinterpret_cast<const Float*>(&packed.axis));
    const Reservoir reservoir = packed.unpacked();
    const Source::Arrival arrival = reservoir.source.seen_from(reservoir.receiver.position);
    return {reservoir, arrival,
            select(weight > 0.0f, reservoir.source.radiance * through * (arrival.strength * weight),
                   splat(0.0f))};
  }

 private:
  static constexpr int row_shares = 3;
  /// In pixels. A shuffled past keeps a sample from sitting in one pixel, where the denoiser would take it
  /// for detail.
  static constexpr float temporal_radius = 1.5f, spatial_radius = 16;
  static constexpr float neighbor_share = 0.5f;

  [[nodiscard]] VOXLUME_KERNEL Int first_row(Int x, Int y) const {
    return (y * now.columns + x) * rows_of<PackedReservoir>;
  }

  /// With no confidence unless its surface is much like this one.
  [[nodiscard]] VOXLUME_KERNEL Reservoir past(const Reservoir& fresh, Vec2 place,
                                              float most_confidence) const {
    const Int x = clamp(floor_to_int(place.x), 0, now.columns - 1),
              y = clamp(floor_to_int(place.y), 0, now.rows - 1);
    Reservoir old =
        load_record<PackedReservoir>(pictures().last_reservoirs.words, first_row(x, y)).unpacked();
    const Receiver& here = fresh.receiver;
    const Float pixel =
        frame.camera.pixel_width + frame.camera.pixel_angle * length(here.position - splat(frame.camera.eye));
    const Vec3 apart = old.receiver.position - here.position;
    const Mask alike = (dot(old.receiver.normal, here.normal) > 0.7f) &
                       (abs(dot(apart, here.normal)) < 6.0f * pixel) & (old.confidence > 0.0f);
    old.confidence = min(old.confidence, most_confidence);
    // A surface that rises must not bury its past, whose shadow rays would all be blocked.
    const Float risen = scene.has_motion ? max(-dot(apart, old.receiver.normal), 0.0f) : 0.0f;
    old.receiver.position = old.receiver.position + old.receiver.normal * (risen + 1e-3f * pixel);
    // What an empty reservoir holds need not be a number.
    old.source = select(alike & (old.weight > 0.0f), old.source, fresh.source);
    return select(alike, old, Reservoir{fresh.source, 0.0f, 0.0f, here});
  }
};

}  // namespace voxlume::VOXLUME_TARGET
