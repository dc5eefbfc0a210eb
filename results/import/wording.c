#include "results/import/wording.h"

#include "util/strings.h"
#include "util/text.h"

static bool names_side(const char *word)
{
    static const char *const sides[] = {"before",   "after",    "old",     "new",       "with",
                                        "without",  "w/",       "w/o",     "base",      "baseline",
                                        "stock",    "vanilla",  "patched", "unpatched", "mainline",
                                        "upstream", "original", "enabled", "disabled",  NULL};
    return text_index(sides, word) >= 0 || g_ascii_isdigit(word[*word == 'v']);
}

static void split_words(const char *text, struct strings *words)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(auto_strings) typed = {0};
    strings_split(&typed, lower, " \t,:;()[]*_`#");
    for (size_t i = 0; i < typed.count; i++) {
        char *word = g_strchomp(g_strdelimit(typed.items[i], ".", ' '));
        strings_add(words, names_side(word) ? "before" : word);
    }
}

size_t wording_shared(const char *a, const char *b)
{
    g_auto(auto_strings) these = {0}, those = {0};
    split_words(a, &these);
    split_words(b, &those);
    size_t shared = 0;
    for (size_t i = 0; i < these.count; i++)
        shared += strings_contain(&those, these.items[i]);
    return shared;
}

bool wording_is_generic(const char *text)
{
    static const char *const generic[] = {
        "results",     "result", "benchmark", "benchmarks", "numbers", "figures", "measurements",
        "performance", "test",   "tests",     "the",        "my",      NULL};
    g_auto(auto_strings) words = {0};
    split_words(text, &words);
    for (size_t i = 0; i < words.count; i++)
        if (text_index(generic, words.items[i]) < 0)
            return false;
    return true;
}

bool wording_starts_alike(const char *a, const char *b)
{
    g_auto(auto_strings) these = {0}, those = {0};
    split_words(a, &these);
    split_words(b, &those);
    return these.count && those.count && g_str_equal(these.items[0], those.items[0]);
}

bool wording_is_pair(const char *a, const char *b)
{
    g_auto(auto_strings) these = {0}, those = {0};
    split_words(a, &these);
    split_words(b, &those);
    size_t same = 0;
    while (same < these.count && same < those.count &&
           g_str_equal(these.items[same], those.items[same]))
        same++;
    return same == these.count && same == those.count && !g_str_equal(a, b);
}
