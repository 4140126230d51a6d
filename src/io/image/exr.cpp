#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>

#include <algorithm>
#include <vector>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "io/image/codecs.hpp"
#include "io/image/size.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

/// Lets OpenEXR read bytes in place.
class Stream : public Imf::IStream {
 public:
  explicit Stream(std::string_view bytes) : IStream(""), bytes_(bytes), reader_(bytes) {}

  bool read(char* to, int count) override {
    reader_.bytes(count).copy(to, count);
    return !reader_.empty();
  }
  std::uint64_t tellg() override { return reader_.offset(); }
  void seekg(std::uint64_t offset) override {
    reader_ = ByteReader(bytes_);
    reader_.skip(offset);
  }

 private:
  std::string_view bytes_;
  ByteReader reader_;
};

/// The header alone: opening a file already allocates by the size that it claims.
Imf::Header read_header(std::string_view bytes) {
  ByteReader start(bytes);
  if (start.read<std::int32_t>() != Imf::MAGIC) fail("it is not an OpenEXR picture");
  int version = start.read<std::int32_t>();
  Stream stream(bytes);
  stream.seekg(start.offset());
  Imf::Header header;
  header.readFrom(stream, version);
  return header;
}

/// The channels that fill the first components of a colour, in order.
std::vector<std::string> color_channels(const Imf::ChannelList& channels) {
  if (channels.findChannel("R") != nullptr) return {"R", "G", "B"};
  if (channels.findChannel("Y") != nullptr) return {"Y"};
  std::string layer;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string_view name = channel.name();
    // Blender keeps the picture in a layer named Combined, among its other passes.
    if (name.ends_with("Combined.R") || (name.ends_with(".R") && layer.empty()))
      layer = name.substr(0, name.size() - 1);
  }
  if (layer.empty()) fail("the picture has no colour channels");
  return {layer + "R", layer + "G", layer + "B"};
}

/// Names the floats of each pixel, in order. An empty raster adds nothing.
template <class Pixel>
void add_channels(Imf::FrameBuffer& buffer, const Raster<Pixel>& raster, const Imath::Box2i& window,
                  const std::vector<std::string>& channels) {
  if (raster.pixels.empty()) return;
  const auto* component = reinterpret_cast<const float*>(raster.pixels.data());
  for (const std::string& name : channels) {
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, component++, window, sizeof(Pixel)));
  }
}

/// `add_layers(buffer, window)` gives the channels beside R, G and B.
template <class AddLayers>
std::string encode(const Image& image, const AddLayers& add_layers) {
  Imf::Header header(image.width, image.height);
  header.compression() = Imf::ZIP_COMPRESSION;
  Imf::FrameBuffer buffer;
  add_channels(buffer, image, header.dataWindow(), {"R", "G", "B"});
  add_layers(buffer, header.dataWindow());
  for (auto slice = buffer.begin(); slice != buffer.end(); ++slice)
    header.channels().insert(slice.name(), Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    // The table of rows is written when this closes.
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(image.height);
  }
  return stream.str();
}

/// Only the half-float interface of OpenEXR turns luminance and subsampled chroma into RGB.
void read_luminance_chroma(std::string_view bytes, Image& image) {
  Stream stream(bytes);
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i& window = file.dataWindow();
  std::vector<Imf::Rgba> halves(image.pixels.size());
  file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, image.width);
  file.readPixels(window.min.y, window.max.y);
  std::ranges::transform(halves, image.pixels.begin(),
                         [](Imf::Rgba pixel) { return Color{pixel.r, pixel.g, pixel.b}; });
}

}  // namespace

Image decode_exr(std::string_view bytes) {
  const Imf::Header header = read_header(bytes);
  const Imath::Box2i& window = header.dataWindow();
  const double width = 1.0 + window.max.x - window.min.x, height = 1.0 + window.max.y - window.min.y;
  check_image_size(width, height, limits::image_side);
  const std::vector<std::string> channels = color_channels(header.channels());

  Stream stream(bytes);
  Imf::InputFile file(stream);
  if (!file.isComplete()) fail("the picture is cut short");
  Image image(static_cast<int>(width), static_cast<int>(height));
  if (header.channels().findChannel("RY") != nullptr) {
    read_luminance_chroma(bytes, image);
    return image;
  }
  Imf::FrameBuffer buffer;
  add_channels(buffer, image, window, channels);
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  if (channels.size() == 1) {
    for (Color& pixel : image.pixels) pixel = {pixel.x, pixel.x, pixel.x};
  }
  return image;
}

std::string encode_exr(const Image& image) {
  return encode(image, [](Imf::FrameBuffer&, const Imath::Box2i&) {});
}

std::string encode_exr_layers(const Frame& frame) {
  // Compositors read floats, which hold every id that a scene can have.
  static_assert(limits::objects < 1 << 24);
  Raster<float> id(frame.layers.id.width, frame.layers.id.height);
  id.pixels.assign(frame.layers.id.pixels.begin(), frame.layers.id.pixels.end());
  return encode(frame.image, [&](Imf::FrameBuffer& buffer, const Imath::Box2i& window) {
    add_channels(buffer, frame.alpha, window, {"A"});
    add_channels(buffer, frame.layers.depth, window, {"Z"});
    add_channels(buffer, id, window, {"id"});
    add_channels(buffer, frame.layers.normal, window, {"normal.X", "normal.Y", "normal.Z"});
    add_channels(buffer, frame.layers.albedo, window, {"albedo.R", "albedo.G", "albedo.B"});
  });
}

}  // namespace voxlume::io
