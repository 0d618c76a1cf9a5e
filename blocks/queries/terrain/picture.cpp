#include "blocks/queries/terrain/picture.hpp"

#include <complex>

#include <fmt/core.h>
#include <png.h>

namespace blockgraph {
namespace {

using Colour = std::array<double, 3>;

constexpr double picture_side = 1200;
constexpr Colour no_data{58, 64, 76};
constexpr Colour white{255, 255, 255};
constexpr Colour route_colour{214, 30, 42};
constexpr Colour start_colour{20, 90, 200};
constexpr std::array<Colour, 4> tints{
    {{132, 176, 128}, {214, 214, 160}, {206, 176, 140}, {250, 248, 244}}};

Colour mixed(Colour a, const Colour& b, double share) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = std::lerp(a[i], b[i], share);
  return a;
}

struct Range {
  double least = infinity;
  double most = -infinity;

  void cover(double value) { *this = {std::min(least, value), std::max(most, value)}; }
  double size() const { return most - least; }
};

class Picture {
 public:
  Picture(const Ground& ground, std::span<const Route> routes) : ground_{ground} {
    for (const Route& route : routes) {
      for (const Line& line : {Line{route.from, route.to}, route.line}) {
        for (const Spot& spot : line) {
          across_.cover(spot.across);
          down_.cover(spot.down);
        }
      }
    }
    const double margin = std::max({16.0, across_.size() / 5, down_.size() / 5});
    const auto widened = [&](Range range, std::uint32_t cells) {
      return routes.empty() ? Range{-0.5, cells - 0.5}
                            : Range{std::max(-0.5, range.least - margin),
                                    std::min(cells - 0.5, range.most + margin)};
    };
    across_ = widened(across_, ground.shape().columns);
    down_ = widened(down_, ground.shape().rows);
    const double aspect =
        across_.size() * ground.cell_width() / (down_.size() * ground.cell_height());
    width_ = static_cast<int>(std::clamp(picture_side * aspect, 1.0, picture_side));
    height_ = static_cast<int>(std::clamp(picture_side / aspect, 1.0, picture_side));
    pixels_.resize(width_ * height_, no_data);
  }

  /// The light comes from the north-west, 45 degrees up.
  void shade_relief() {
    Range heights;
    for_each_pixel(
        [&](Colour& /*pixel*/, double height, double /*light*/) { heights.cover(height); });
    for_each_pixel([&](Colour& pixel, double height, double light) {
      const double level =
          heights.size() > 0 ? (height - heights.least) / heights.size() * (tints.size() - 1) : 0;
      const auto band = std::min(static_cast<std::size_t>(level), tints.size() - 2);
      pixel = mixed({}, mixed(tints[band], tints[band + 1], level - band), 0.35 + 0.65 * light);
    });
  }

  /// `radius` is in pixels.
  void stroke(const Spot& from, const Spot& to, double radius, const Colour& colour) {
    const auto pixel_of = [&](const Spot& spot) {
      return std::complex{(spot.across - across_.least) / across_.size() * width_,
                          (spot.down - down_.least) / down_.size() * height_};
    };
    const auto a = pixel_of(from);
    const auto b = pixel_of(to);
    const auto steps = static_cast<int>(std::ceil(std::abs(b - a)));
    for (int step = 0; step <= steps; ++step)
      dot(a + (b - a) * (step / std::max(1.0, 1.0 * steps)), radius, colour);
  }

  std::string png() const {
    std::vector<png_byte> bytes;
    for (const Colour& pixel : pixels_) {
      for (const double part : pixel) bytes.push_back(static_cast<png_byte>(std::lround(part)));
    }
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width_),
                    .height = static_cast<png_uint_32>(height_),
                    .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(size, '\0');
    if (png_image_write_to_memory(&image, file.data(), &size, 0, bytes.data(), 0, nullptr) == 0)
      throw RunError{fmt::format("cannot make the picture: {}.", image.message)};
    file.resize(size);
    return file;
  }

 private:
  /// Calls `visit(pixel, height, light)` wherever the ground is known.
  template <class Visit>
  void for_each_pixel(const Visit& visit) {
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) {
        const double across = std::lerp(across_.least, across_.most, (x + 0.5) / width_);
        const double down = std::lerp(down_.least, down_.most, (y + 0.5) / height_);
        const auto [column, row] = ground_.square_at(across, down);
        const auto own_column = static_cast<std::uint32_t>(std::lround(across));
        const auto own_row = static_cast<std::uint32_t>(std::lround(down));
        if (ground_.is_whole(column, row)) {
          const auto [eastwards, southwards] = ground_.slope(column, row, across, down);
          const double light = (std::sqrt(0.5) + (eastwards + southwards) / 2) /
                               std::hypot(1, eastwards, southwards);
          visit(pixels_[y * width_ + x], ground_.spot_in(column, row, across, down).height,
                std::max(0.0, light));
        } else if (ground_.has_data(own_column, own_row)) {
          visit(pixels_[y * width_ + x], ground_.height(own_column, own_row), std::sqrt(0.5));
        }
      }
    }
  }

  void dot(std::complex<double> centre, double radius, const Colour& colour) {
    for (int y = std::max(0, static_cast<int>(centre.imag() - radius - 1));
         y < height_ && y < centre.imag() + radius + 1; ++y) {
      for (int x = std::max(0, static_cast<int>(centre.real() - radius - 1));
           x < width_ && x < centre.real() + radius + 1; ++x) {
        const double cover =
            std::clamp(radius + 0.5 - std::abs(std::complex{x + 0.5, y + 0.5} - centre), 0.0, 1.0);
        pixels_[y * width_ + x] = mixed(pixels_[y * width_ + x], colour, cover);
      }
    }
  }

  const Ground& ground_;
  Range across_;
  Range down_;
  int width_ = 0;
  int height_ = 0;
  std::vector<Colour> pixels_;
};

}  // namespace

std::string relief_picture(const Ground& ground, std::span<const Route> routes) {
  Picture picture{ground, routes};
  picture.shade_relief();
  for (const double rim : {1.5, 0.0}) {
    for (const auto& [from, to, distance, line] : routes) {
      for (std::size_t i = 1; i < line.size(); ++i)
        picture.stroke(line[i - 1], line[i], 1.5 + rim, rim > 0 ? white : route_colour);
      picture.stroke(from, from, 6 + rim, rim > 0 ? white : start_colour);
      picture.stroke(to, to, 6 + rim, rim > 0 ? white : route_colour);
    }
  }
  return picture.png();
}

}  // namespace blockgraph
