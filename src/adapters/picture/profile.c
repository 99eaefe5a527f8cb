#include "adapters/picture/profile.h"

#include "base/tone_map.h"

#include <lcms2.h>
#include <math.h>
#include <string.h>

struct primaries profile_primaries(int code)
{
    switch (code) {
    case 9: /* BT.2020 */
        return (struct primaries){{0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}};
    case 11: /* DCI-P3 */
        return (struct primaries){{0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}};
    case 12: /* Display P3 */
        return (struct primaries){{0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}};
    default:
        return (struct primaries){{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}};
    }
}

static bool is_like_srgb(struct primaries primaries, double gamma)
{
    bool like = gamma == 0 || fabs(gamma - 2.2) < 0.1;
    for (int i = 0; i < 8; i++)
        like &= fabs(primaries.xy[i] - profile_primaries(1).xy[i]) < 0.01;
    return like;
}

bool profile_make(struct picture *picture, struct primaries primaries, double gamma,
                  struct error *error)
{
    enum { ROOM = 4096, CREATION_TIME_AT = 24 };
    if (is_like_srgb(primaries, gamma))
        return true;
    if (!buffer_resize(&picture->profile, ROOM, error))
        return false;
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve =
        gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
    const double *xy = primaries.xy;
    cmsCIExyY white = {xy[0], xy[1], 1};
    cmsCIExyYTRIPLE colours = {{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    cmsHPROFILE profile =
        picture->gray
            ? cmsCreateGrayProfile(&white, curve)
            : cmsCreateRGBProfile(&white, &colours, (cmsToneCurve *[]){curve, curve, curve});
    cmsUInt32Number bytes = 0;
    /* Numbers that describe no colours give no profile, as viewers ignore them too. */
    bool saved = profile && cmsSaveProfileToMem(profile, NULL, &bytes) && bytes <= ROOM &&
                 cmsSaveProfileToMem(profile, picture->profile.data, &bytes);
    picture->profile.bytes = saved ? bytes : 0;
    /* With a fixed time, here the start of 2000, each run writes the same file. */
    memcpy(picture->profile.data + CREATION_TIME_AT, (uint8_t[12]){7, 208, 0, 1, 0, 1}, 12);
    if (profile)
        cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return true;
}

bool profile_follow_codes(struct picture *picture, int primaries, int transfer, struct error *error)
{
    enum { LINEAR = 8 };
    if (tone_map_is_hdr(transfer))
        picture->profile.bytes = 0;
    return tone_map_is_hdr(transfer) || picture->profile.bytes > 0 ||
           profile_make(picture, profile_primaries(primaries), transfer == LINEAR ? 1 : 0, error);
}

struct cmyk cmyk_open(struct picture *picture)
{
    struct cmyk cmyk = {0};
    struct buffer *profile = &picture->profile;
    cmsHPROFILE press =
        profile->bytes ? cmsOpenProfileFromMem(profile->data, (unsigned)profile->bytes) : NULL;
    cmsHPROFILE screen = press ? cmsCreate_sRGBProfile() : NULL;
    if (screen) {
        cmyk.transform =
            cmsCreateTransform(press, TYPE_CMYK_8, screen, TYPE_BGRA_8,
                               INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION);
        cmsCloseProfile(screen);
    }
    if (press)
        cmsCloseProfile(press);
    profile->bytes = 0;
    return cmyk;
}

void cmyk_to_bgra(struct cmyk cmyk, uint8_t *pixels, size_t count)
{
    if (cmyk.transform)
        cmsDoTransform(cmyk.transform, pixels, pixels, (cmsUInt32Number)count);
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        const int left[] = {255 - pixel[2], 255 - pixel[1], 255 - pixel[0]}, white = 255 - pixel[3];
        for (int i = 0; !cmyk.transform && i < 3; i++)
            pixel[i] = (uint8_t)(left[i] * white / 255);
        pixel[3] = 255;
    }
}

void cmyk_close(struct cmyk cmyk)
{
    if (cmyk.transform)
        cmsDeleteTransform(cmyk.transform);
}
