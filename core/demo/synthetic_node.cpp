#include "core/demo/synthetic_node.h"

#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>

// Lengths are in micrometres.
namespace histolens {
namespace {

constexpr int canvasWidth = 7168;
constexpr int canvasHeight = 5120;

/// An ellipse with a wavy edge.
struct Blob {
    double x, y, radiusX, radiusY, waviness;

    /// How far inside a point lies; negative outside.
    double depth(cv::Point2d point) const
    {
        const double dx = (point.x - x) / radiusX;
        const double dy = (point.y - y) / radiusY;
        const double distance = std::sqrt(dx * dx + dy * dy);
        const double angle = distance > 2 ? 0 : std::atan2(dy, dx) + x;
        const double edge =
            1 + waviness * (std::sin(3 * angle) + 0.6 * std::sin(5 * angle + 1) + 0.4 * std::sin(2 * angle));
        return (edge - distance) * std::min(radiusX, radiusY);
    }
};

// NOLINTBEGIN(modernize-use-designated-initializers): these read as a table
constexpr Blob node{1740, 1250, 1420, 950, 0.035};
constexpr std::array metastases{Blob{2520, 960, 430, 330, 0.09}, Blob{900, 1620, 230, 190, 0.1},
                                Blob{1500, 600, 150, 120, 0.08}};
constexpr std::array follicles{Blob{760, 1050, 170, 150, 0.03},  Blob{1120, 760, 130, 120, 0.03},
                               Blob{1450, 1830, 180, 140, 0.03}, Blob{2050, 1800, 150, 150, 0.03},
                               Blob{2620, 1600, 160, 130, 0.03}, Blob{1900, 640, 120, 110, 0.03}};
// NOLINTEND(modernize-use-designated-initializers)
constexpr double capsuleWidth = 45;
constexpr double fatWidth = 190;

template <std::size_t count>
double depthIn(const std::array<Blob, count>& blobs, cv::Point2d point)
{
    double deepest = -1e9;
    for (const Blob& blob : blobs) {
        deepest = std::max(deepest, blob.depth(point));
    }
    return deepest;
}

class Section {
public:
    Pixels draw(const JobControl& job)
    {
        const std::array stages{&Section::drawFat, &Section::drawStroma, &Section::drawLymphocytes,
                                &Section::drawTumour, &Section::addGrain};
        for (double done = 0; const auto stage : stages) {
            job.advance("Drawing the demo slide", done++ / stages.size());
            (this->*stage)();
        }
        return m_canvas;
    }

private:
    /// Calls `place` with points of a jittered hexagonal lattice, for those within `reach` of the node.
    void scatter(double spacing, double reach, const std::function<void(cv::Point2d, double depth)>& place)
    {
        for (int row = 0; row * spacing * 0.87 < canvasHeight * syntheticNodeMpp; ++row) {
            for (int column = 0; column * spacing < canvasWidth * syntheticNodeMpp; ++column) {
                const cv::Point2d point((column + 0.5 * (row % 2) + between(-0.28, 0.28)) * spacing,
                                        (row * 0.87 + between(-0.28, 0.28)) * spacing);
                if (const double depth = node.depth(point); depth > -reach) {
                    place(point, depth);
                }
            }
        }
    }

    double between(double low, double high) { return m_random.uniform(low, high); }

    void oval(cv::Point2d centre, double length, double width, double degrees, const Colour& colour, double variation)
    {
        constexpr int fractionBits = 4;
        constexpr double scale = (1 << fractionBits) / syntheticNodeMpp;
        const int corners = length > 30 ? 20 : 10;
        const double turn = degrees * std::numbers::pi / 180;
        std::vector<cv::Point> outline(corners);
        for (int i = 0; i < corners; ++i) {
            const double angle = 2 * std::numbers::pi * i / corners;
            const cv::Point2d rim =
                cv::Point2d(length * std::cos(angle), width * std::sin(angle)) * between(0.47, 0.53);
            outline[i] = (centre + cv::Point2d(rim.x * std::cos(turn) - rim.y * std::sin(turn),
                                               rim.x * std::sin(turn) + rim.y * std::cos(turn))) *
                         scale;
        }
        const double shade = between(-variation, variation);
        cv::fillConvexPoly(m_canvas, outline, {colour[0] + 0.7 * shade, colour[1] + shade, colour[2] + shade, 255},
                           cv::LINE_8, fractionBits);
    }

    void drawFat()
    {
        const auto cover = [&](cv::Point2d point, double depth) {
            return depth + fatWidth * (0.55 + 0.45 * std::sin(point.x / 310) * std::cos(point.y / 270));
        };
        scatter(62, fatWidth, [&](cv::Point2d point, double depth) {
            if (cover(point, depth) > 0) {
                const double size = between(72, 92);
                const double turn = between(0, 180);
                oval(point, size + 5, size * 0.9 + 5, turn, rgb(222, 160, 200), 12);
                oval(point, size, size * 0.9, turn, glass(), 1);
            }
        });
    }

    void drawStroma()
    {
        scatter(9, 0, [&](cv::Point2d point, double depth) {
            if (depth > capsuleWidth) {
                oval(point, 18, 13, between(0, 180), rgb(200, 150, 200), 22);
                return;
            }
            const double along = std::atan2((point.y - node.y) / (node.radiusY * node.radiusY),
                                            (point.x - node.x) / (node.radiusX * node.radiusX)) *
                                     180 / std::numbers::pi +
                                 90;
            oval(point, 60, 8, along + between(-8, 8), rgb(226, 150, 195), 22);
            if (between(0, 1) < 0.2) {
                oval(point, 14, 3, along, rgb(105, 65, 145), 15);
            }
        });
    }

    void drawLymphocytes()
    {
        scatter(6.4, 0, [&](cv::Point2d point, double depth) {
            if (depth < capsuleWidth + 8 || depthIn(metastases, point) > -6) {
                return;
            }
            const double follicle = depthIn(follicles, point);
            const double sinus = std::sin(point.x / 95 + 2 * std::sin(point.y / 130)) * std::sin(point.y / 110);
            const bool isMantle = follicle > -25 && follicle < 45;
            const double share = isMantle ? 1 : 0.86 - 0.4 * std::max(0.0, sinus);
            if (between(0, 1) < share) {
                const double size = between(4.6, 6.2);
                const Colour colour = follicle > 45 ? rgb(118, 78, 165) : rgb(78, 45, 135);
                oval(point, size * 1.1, size, between(0, 180), colour, isMantle ? 12 : 24);
            }
        });
    }

    void drawTumour()
    {
        scatter(8, 0, [&](cv::Point2d point, double depth) {
            if (depth > capsuleWidth && depthIn(metastases, point) > 0) {
                oval(point, 19, 15, between(0, 180), rgb(196, 130, 185), 14);
            }
        });
        scatter(14, 0, [&](cv::Point2d point, double depth) {
            if (depth < capsuleWidth || depthIn(metastases, point) < 5) {
                return;
            }
            const double length = between(9, 15);
            const double width = length * between(0.65, 0.95);
            const double turn = between(0, 180);
            oval(point, length, width, turn, rgb(108, 62, 145), 16);
            oval(point, length - 2, width - 2, turn, rgb(152, 105, 178), 24);
            for (int clump = 0; clump < 4; ++clump) {
                const double size = clump == 0 ? 2.8 : 1.4;
                oval(point + cv::Point2d(between(-1, 1), between(-1, 1)) * (width / 4), size, size, 0, rgb(95, 48, 130),
                     15);
            }
        });
    }

    /// The softness of a lens, and texture in proportion to the stain.
    void addGrain()
    {
        constexpr int side = 251;
        cv::Mat1f grain(side, side);
        m_random.fill(grain, cv::RNG::NORMAL, 0, 0.3);
        cv::GaussianBlur(grain, grain, {}, 1.1);
        cv::GaussianBlur(m_canvas, m_canvas, {3, 3}, 0.8);
        const Colour bare = glass();
        for (int y = 0; y < m_canvas.rows; ++y) {
            Colour* row = m_canvas[y];
            const float* texture = grain[y % side];
            for (int x = 0; x < m_canvas.cols; ++x) {
                const float change = static_cast<float>(bare[1] - row[x][1]) * texture[x % side];
                for (int channel = 0; channel < 3; ++channel) {
                    row[x][channel] = cv::saturate_cast<uchar>(static_cast<float>(row[x][channel]) + change);
                }
            }
        }
    }

    static Colour glass() { return rgb(243, 242, 244); }

    Pixels m_canvas = Pixels(canvasHeight, canvasWidth, glass());
    cv::RNG m_random{1};
};

} // namespace

Pixels drawSyntheticNode(const JobControl& job)
{
    return Section().draw(job);
}

} // namespace histolens
