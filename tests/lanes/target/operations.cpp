#include "operations.hpp"

#include "kernel/sampler.hpp"
#include "kernel/surface/mesh_point.hpp"
#include "lanes/packer.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

using testing::Columns;

/// Reads columns as an `Int`, a `Float`, a `Mask`, a `Vec3` or a `Cell`.
struct Reader {
  const Columns& in;

  [[nodiscard]] VOXLUME_KERNEL Int i(int column) const { return load(in.at[column]); }
  [[nodiscard]] VOXLUME_KERNEL Float f(int column) const {
    return load(reinterpret_cast<const float*>(in.at[column]));
  }
  [[nodiscard]] VOXLUME_KERNEL Mask m(int column) const { return i(column) == 1; }
  [[nodiscard]] VOXLUME_KERNEL Vec3 v(int column) const { return {f(column), f(column + 1), f(column + 2)}; }
  [[nodiscard]] VOXLUME_KERNEL Cell c(int column) const { return {i(column), i(column + 1), i(column + 2)}; }
  /// The first lane, for arguments that are the same in all.
  [[nodiscard]] VOXLUME_KERNEL int n(int column) const { return in.at[column][0]; }
};

struct Writer {
  Columns& out;
  int column = 0;

  VOXLUME_KERNEL void put(Int a) { store(out.at[column++], a); }
  VOXLUME_KERNEL void put(Float a) { store(reinterpret_cast<float*>(out.at[column++]), a); }
  VOXLUME_KERNEL void put(Mask a) { put(select(a, Int(1), Int(0))); }
  VOXLUME_KERNEL void put(Vec2 a) { (*this)(a.x, a.y); }
  VOXLUME_KERNEL void put(Vec3 a) { (*this)(a.x, a.y, a.z); }
  VOXLUME_KERNEL void put(Cell a) { (*this)(a.x, a.y, a.z); }

  template <class... Values>
  VOXLUME_KERNEL void operator()(Values... values) {
    (put(values), ...);
  }
};

VOXLUME_KERNEL void gathers(const Columns& in, Columns& out) {
  const Int index = Reader{in}.i(8);
  Float row[4];
  gather_rows(reinterpret_cast<const float*>(&in), index, row);
  Writer{out}(row[0], row[1], row[2], row[3], gather(in.at[0], index & 15),
              load(reinterpret_cast<const std::uint8_t*>(&in) + 1));
}

VOXLUME_KERNEL void add_rows(const Columns& in, Columns& out) {
  const Reader r{in};
  add_to_rows(reinterpret_cast<float*>(&out), r.i(3), r.f(0), r.f(1), r.f(2), r.f(4));
}

VOXLUME_KERNEL void set_rows(const Columns& in, Columns& out) {
  const Reader r{in};
  const Float row[4] = {r.f(0), r.f(1), r.f(2), r.f(3)};
  store_rows(reinterpret_cast<float*>(&out), r.i(4), r.m(5), row);
}

/// Draws so many tickets from a counter. Each is added to a sum, shifted up, and offered to a maximum.
VOXLUME_KERNEL void share(const Columns& in, Columns& out) {
  for (int i = 0; i < in.at[0][0]; ++i) {
    const int ticket = take_next(out.at[0]);
    add_shared(reinterpret_cast<unsigned long long*>(out.at[1]), static_cast<unsigned long long>(ticket)
                                                                     << 20);
    raise_shared(out.at[2], ticket ^ 5);
  }
}

VOXLUME_KERNEL void copy_lanes(const Columns& in, Columns& out) {
  const Float a = Reader{in}.f(0);
  const Int b = Reader{in}.i(1);
  Float a_reversed = a;
  Int b_reversed = b;
  for (int i = 0; i < lane_count; ++i) {
    lane(a_reversed, i) = lane(a, lane_count - 1 - i);
    lane(b_reversed, i) = lane(b, lane_count - 1 - i);
  }
  Writer{out}(a_reversed, b_reversed, Float(first(a)), Int(first(b)), lane_index());
}

VOXLUME_KERNEL void pack(testing::Packing& packing) {
  auto& [items, negated, keep, size] = packing;
  struct Packet {
    Int item;
    Float negated;
  };
  constexpr int packets = testing::packed_capacity / lane_count;
  Packet array[packets + 1];
  for (int p = 0; p <= packets; ++p) {
    const Int item = p < packets ? load(items + p * lane_count) : Int(0);
    array[p] = {item, -to_float(item)};
  }
  for (int p = packets_for(size); p < packets; ++p)
    Packer(size, load(keep + p * lane_count) == 1).append(array, array[p]);
  for (int p = 0; p < packets; ++p) {
    store(items + p * lane_count, array[p].item);
    store(negated + p * lane_count, floor_to_int(array[p].negated));
  }
}

VOXLUME_KERNEL bool is_named(const testing::Call& call, const char* name) {
  int i = 0;
  while (name[i] != 0 && name[i] == call.name[i]) ++i;
  return name[i] == call.name[i];
}

#define VOXLUME_OPERATION(name, ...) \
  if (is_named(call, name)) return Writer{call.out}(__VA_ARGS__)

}  // namespace

#if defined(__CUDACC__)
#define VOXLUME_ENTRY extern "C" __global__
#else
#define VOXLUME_ENTRY
#endif

VOXLUME_ENTRY void perform(testing::Call* pointer) {
  testing::Call& call = *pointer;
  const Reader r{call.in};
  call.known = true;
  VOXLUME_OPERATION("float arithmetic", r.f(0) + r.f(1), r.f(0) - r.f(1), r.f(0) * r.f(1), r.f(0) / r.f(1),
                    -r.f(0), abs(r.f(0)), sqrt(r.f(0)), floor(r.f(0)), rounded_product(r.f(0), r.f(1)));
  VOXLUME_OPERATION("float order", r.f(0) < r.f(1), r.f(0) <= r.f(1), r.f(0) == r.f(1), r.f(0) != r.f(1),
                    r.f(0) >= r.f(1), r.f(0) > r.f(1));
  VOXLUME_OPERATION("float extremes", min(r.f(0), r.f(1)), max(r.f(0), r.f(1)));
  VOXLUME_OPERATION("float helpers", square(r.f(0)), clamp(r.f(0), -2.0f, 3.0f), saturate(r.f(0)),
                    safe_sqrt(r.f(0)), times_sign(r.f(0), r.f(1)));
  VOXLUME_OPERATION("fusing", rounded_product(r.f(0), r.f(1)) - rounded_product(r.f(2), r.f(3)),
                    mul_add(r.f(0), r.f(1), r.f(2)));
  VOXLUME_OPERATION("int arithmetic", r.i(0) + r.i(1), r.i(0) - r.i(1), r.i(0) * r.i(1), r.i(0) & r.i(1),
                    r.i(0) | r.i(1), r.i(0) ^ r.i(1), rotate_right(r.i(0), r.i(1)), reverse_bits(r.i(0)));
  VOXLUME_OPERATION("int order", r.i(0) < r.i(1), r.i(0) == r.i(1), r.i(0) != r.i(1), r.i(0) >= r.i(1),
                    r.i(0) > r.i(1), has_any(r.i(0), r.i(1)), min(r.i(0), r.i(1)), max(r.i(0), r.i(1)),
                    has_none(r.i(0), r.i(1)));
  VOXLUME_OPERATION("by lane", shift_left(r.i(0), r.i(1)), shift_right(r.i(0), r.i(1)),
                    add_where(r.i(0) < 0, r.i(0), r.i(1)), flip_where(r.i(0) < 0, r.i(0), r.i(1)));
  VOXLUME_OPERATION("shifts", r.i(0) << r.n(1), r.i(0) >> r.n(1), unsigned_shift(r.i(0), r.n(1)));
  VOXLUME_OPERATION("conversions", floor_to_int(r.f(0)), bits_of(r.f(0)), to_float(r.i(1)),
                    float_from_bits(r.i(1)), clamp(r.i(1), -5, 9), to_unit(r.i(1)));
  VOXLUME_OPERATION("masks", r.m(0) & r.m(1), r.m(0) | r.m(1), !r.m(0), no_lanes(), all_lanes(),
                    select(r.m(0), r.f(2), r.f(3)), select(r.m(0), r.i(2), r.i(3)), compress(r.f(2), r.m(0)),
                    compress(r.i(3), r.m(0)));
  VOXLUME_OPERATION("mask summaries", Int(any(r.m(0))), Int(all(r.m(0))), Int(lane_bits(r.m(0))),
                    Int(count(r.m(0))), Int(first_lane(r.m(0))), first_lanes(count(r.m(0))),
                    Int(packets_for(r.n(1))));
  VOXLUME_OPERATION("across lanes", permute(r.f(0), r.i(1)), permute(r.i(0), r.i(1)), min_of_lanes(r.f(0)),
                    max_of_lanes(r.f(0)));
  if (is_named(call, "gathers")) return gathers(call.in, call.out);
  if (is_named(call, "add_to_rows")) return add_rows(call.in, call.out);
  if (is_named(call, "store_rows")) return set_rows(call.in, call.out);
  if (is_named(call, "shared")) return share(call.in, call.out);
  if (is_named(call, "lane")) return copy_lanes(call.in, call.out);
  VOXLUME_OPERATION("angles", sincos_turns(r.f(0)).sine, sincos_turns(r.f(0)).cosine, atan2(r.f(0), r.f(1)));
  VOXLUME_OPERATION("powers", log2(r.f(0)), exp2(r.f(1)), pow(r.f(2), r.f(3)));
  VOXLUME_OPERATION("natural powers", log(r.f(0)), exp(r.f(1)), exp(r.v(1)));
  VOXLUME_OPERATION("channels", each_channel(r.v(0), [&](Float c) VOXLUME_LAMBDA { return c * r.f(6); }),
                    splat(mean(r.v(0))));
  VOXLUME_OPERATION("blends", mix(r.f(0), r.f(1), r.f(2)), polynomial(r.f(0), 1.0f, -2.0f, 3.0f),
                    length_squared(Vec2{r.f(0), r.f(1)}), mix(r.v(0), r.v(3), r.f(6)), splat(r.f(0)));
  VOXLUME_OPERATION("vector sums", r.v(0) + r.v(3), r.v(0) - r.v(3), -r.v(0));
  VOXLUME_OPERATION("vector products", r.v(0) * r.v(3), r.v(0) * r.f(6), cross(r.v(0), r.v(3)));
  VOXLUME_OPERATION("vector order", min(r.v(0), r.v(3)), max(r.v(0), r.v(3)), min_component(r.v(0)),
                    max_component(r.v(0)), dot(r.v(0), r.v(3)));
  VOXLUME_OPERATION("vector signs", abs(r.v(0)), times_sign(r.v(0), r.v(3)),
                    select(r.f(6) < 0.0f, r.v(0), r.v(3)));
  VOXLUME_OPERATION("vector lengths", normalize(r.v(0)), normalize_any(r.v(0) * 1e-30f), length(r.v(0)),
                    length_squared(r.v(0)));
  VOXLUME_OPERATION("vector others", r.v(0) / r.f(6), reflect(r.v(0), r.v(3)),
                    to_float(floor_to_int(r.v(0))));
  VOXLUME_OPERATION("cell sums", r.c(0) + r.c(3), r.c(0) - r.c(3), r.c(0) + r.i(6));
  VOXLUME_OPERATION("cell bits", r.c(0) ^ r.c(3), r.c(0) & r.i(6), r.c(0) << 5 >> 2);
  VOXLUME_OPERATION("cell order", clamp(r.c(0), r.c(3), r.c(6)), select(r.i(6) < 0, r.c(0), r.c(3)));
  VOXLUME_OPERATION("basis", Basis(r.v(0)).x, Basis(r.v(0)).y, Basis(r.v(0)).z);
  VOXLUME_OPERATION("change of basis", Basis(r.v(0)).to_local(r.v(3)), Basis(r.v(0)).to_world(r.v(3)));
  VOXLUME_OPERATION("packed normal", unpack_normal(pack_normal(r.v(0))));
  VOXLUME_OPERATION("sampler", make_sampler(r.n(0), r.i(1), r.i(2), r.i(3)).pair(r.n(4)).unit());
  if (is_named(call, "pack")) return pack(call.packing);
  call.known = false;
}

}  // namespace voxlume::VOXLUME_TARGET
