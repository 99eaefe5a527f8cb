#include "window/hud.h"

#include "window/line.h"

#include <math.h>
#include <stdio.h>

/* These are Okabe and Ito's colours, which the colour-blind can tell apart too. */
static const struct part {
    const char *name;
    uint32_t ink;
} parts[HUD_PARTS] = {
    {"decode", 0x56b4e9},   {"upload", 0xf0e442}, {"filter", 0x009e73},
    {"download", 0xd55e00}, {"draw", 0xcc79a7},   {"wait", 0x7d8590},
};

static const uint32_t graph_ink = 0x262a31;

const char *hud_part_name(int part)
{
    return parts[part].name;
}

struct page {
    cairo_t *pen;
    double size, pitch, left, right;
    double y; /* the bottom of what has been drawn */
};

static void write_line(struct page *page, enum ink ink, const char *text, enum ink right_ink,
                       const char *right_text)
{
    page->y += page->pitch;
    double taken =
        text_box_write_flush_right(page->pen, page->right, page->y, right_ink, right_text);
    text_box_write(page->pen, page->left, page->right - taken - (taken > 0 ? page->size : 0),
                   page->y, ink, text);
}

static void write_facts(struct page *page, const struct hud *hud)
{
    char pace[64], delay[64];
    snprintf(pace, sizeof pace, "%.1f fps, %ld dropped", hud->rate, hud->dropped);
    snprintf(delay, sizeof delay, "p50 %.*f, p99 %.*f ms", text_box_decimals(hud->median_ms),
             hud->median_ms, text_box_decimals(hud->worst_ms), hud->worst_ms);
    write_line(page, INK_ACCENT, hud->chain, INK_PLAIN, hud->paused ? "paused" : "");
    write_line(page, INK_FAINT, hud->source, INK_FAINT, hud->mode);
    write_line(page, INK_FAINT, hud->device, INK_PLAIN, pace);
    write_line(page, INK_FAINT, "capture to screen", INK_PLAIN, delay);
}

/* All edges lie between pixels, which keeps the bars crisp and quick to draw. */
static void draw_bars(const struct page *page, const struct hud *hud, double top, double scale)
{
    double step = (page->right - page->left) / HUD_FRAMES, sums[HUD_FRAMES] = {0};
    for (int part = 0; part < HUD_PARTS; part++) {
        for (int i = 0; i < HUD_FRAMES; i++) {
            double bottom = fmax(round(page->y - sums[i] * scale), top);
            sums[i] += hud->frames[i][part];
            double peak = fmax(round(page->y - sums[i] * scale), top);
            double left = round(page->left + i * step);
            cairo_rectangle(page->pen, left, peak, round(page->left + (i + 1) * step) - left,
                            bottom - peak);
        }
        text_box_set_ink(page->pen, parts[part].ink);
        cairo_fill(page->pen);
    }
}

static void draw_graph(struct page *page, const struct hud *hud)
{
    double top = page->y + round(0.7 * page->size), height = round(5 * page->size);
    page->y = top + height;
    cairo_rectangle(page->pen, page->left, top, page->right - page->left, height);
    text_box_set_ink(page->pen, graph_ink);
    cairo_fill(page->pen);
    if (hud->budget_ms <= 0)
        return;
    double scale = height / (1.35 * fmax(hud->budget_ms, hud->median_ms));
    draw_bars(page, hud, top, scale);

    double level = round(page->y - hud->budget_ms * scale);
    cairo_rectangle(page->pen, page->left, level, page->right - page->left,
                    fmax(round(page->size / 16), 1));
    text_box_set_ink(page->pen, INK_PLAIN);
    cairo_fill(page->pen);
    char budget[64];
    snprintf(budget, sizeof budget, "frame budget %.*f ms", text_box_decimals(hud->budget_ms),
             hud->budget_ms);
    double label_height = round(1.25 * page->size), label_top = fmax(level - label_height, top);
    cairo_rectangle(page->pen, page->left, label_top, round(text_box_measure(page->size, budget)),
                    level - label_top);
    text_box_set_ink(page->pen, graph_ink);
    cairo_fill(page->pen);
    text_box_write(page->pen, page->left + page->size / 4, page->right,
                   label_top + 0.95 * page->size, INK_PLAIN, budget);
}

static void draw_legend(struct page *page, const struct hud *hud)
{
    double gap = page->size, width = (page->right - page->left + gap) / 3;
    double swatch = round(0.7 * page->size);
    for (int part = 0; part < HUD_PARTS; part++) {
        page->y += part % 3 == 0 ? page->pitch : 0;
        double left = round(page->left + part % 3 * width), right = left + width - gap;
        cairo_rectangle(page->pen, left, page->y - swatch, swatch, swatch);
        text_box_set_ink(page->pen, parts[part].ink);
        cairo_fill(page->pen);
        char ms[32];
        snprintf(ms, sizeof ms, "%.*f", text_box_decimals(hud->typical_ms[part]),
                 hud->typical_ms[part]);
        right -= text_box_write_flush_right(page->pen, right, page->y, INK_PLAIN, ms);
        text_box_write(page->pen, left + page->size, right, page->y, INK_FAINT, parts[part].name);
    }
}

cairo_surface_t *hud_draw(const struct hud *hud, double letter_size, int window_height)
{
    bool graphed = window_height >= 28 * letter_size;
    double margin = round(0.8 * letter_size), pitch = round(1.35 * letter_size);
    double width = 28 * letter_size;
    double height = 4 * pitch + 1.3 * margin + (graphed ? 5.7 * letter_size + 2 * pitch : 0);
    struct page page = {.pen = text_box_begin(width, height, letter_size, TEXT_BOX_OPACITY),
                        .size = letter_size,
                        .pitch = pitch,
                        .left = margin,
                        .right = width - margin,
                        .y = round(0.3 * margin)};
    cairo_set_font_size(page.pen, 0.92 * letter_size);
    write_facts(&page, hud);
    if (graphed) {
        draw_graph(&page, hud);
        draw_legend(&page, hud);
    }
    return text_box_finish(page.pen);
}

cairo_surface_t *hud_draw_line(const struct hud *hud, double letter_size, double room)
{
    char pace[32] = "paused", figures[64];
    if (!hud->paused)
        snprintf(pace, sizeof pace, "%.*f fps", hud->rate > 0 && hud->rate < 9.95, hud->rate);
    snprintf(figures, sizeof figures, "%s · %.*f ms", pace, hud->median_ms < 9.95, hud->median_ms);
    return line_draw(hud->chain, INK_ACCENT, figures, letter_size, room);
}
