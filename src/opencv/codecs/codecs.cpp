#include "opencv/codecs/codecs.h"

#include "opencv/guard.hpp"
#include "opencv/silence.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

struct opencv_codec {
    cv::Mat stored, narrowed, bgra;
    std::vector<uint8_t> file;
};

namespace
{

opencv_codec *create()
{
    return guarded([] { return new opencv_codec; });
}

void destroy(opencv_codec *codec)
{
    delete codec;
}

/* What brings a depth's white to 255. */
double scale_of(int depth)
{
    return depth == CV_16U ? 1.0 / 257 : depth == CV_16S ? 255.0 / 32767 : 255;
}

bool decode(opencv_codec *codec, const uint8_t *file, size_t bytes, opencv_decoded *decoded)
{
    return guarded([&] {
        /* Given a Mat to reuse, imdecode() returns its old picture for a header it cannot read. */
        cv::Mat picture = cv::imdecode({file, static_cast<int>(bytes)}, cv::IMREAD_UNCHANGED);
        if (picture.empty())
            return false;
        bool deep = picture.depth() != CV_8U, gray = picture.channels() == 1;
        if (deep) {
            picture.convertTo(codec->narrowed, CV_8U, scale_of(picture.depth()));
            picture = codec->narrowed;
        }
        if (picture.channels() == 4)
            picture.copyTo(codec->bgra);
        else
            cv::cvtColor(picture, codec->bgra, gray ? cv::COLOR_GRAY2BGRA : cv::COLOR_BGR2BGRA);
        *decoded = {codec->bgra.data, picture.cols, picture.rows, gray, deep};
        return true;
    });
}

const uint8_t *encode(opencv_codec *codec, const opencv_encoding *encoding, size_t *bytes)
{
    return guarded([&]() -> const uint8_t * {
        cv::Mat bgra(encoding->height, encoding->width, CV_8UC4,
                     const_cast<uint8_t *>(encoding->bgra));
        if (encoding->channels == 1)
            cv::extractChannel(bgra, codec->stored, 0);
        else if (encoding->channels == 3)
            cv::cvtColor(bgra, codec->stored, cv::COLOR_BGRA2BGR);
        if (!cv::imencode(encoding->extension, encoding->channels == 4 ? bgra : codec->stored,
                          codec->file))
            return nullptr;
        *bytes = codec->file.size();
        return codec->file.data();
    });
}

} // namespace

const codecs_module camfilter_codecs = {
    .create = create, .destroy = destroy, .decode = decode, .encode = encode};
