"""Print mixed strings with the token ids and vectors that Python's model2vec gives them.

Usage: python reference.py MODEL [COUNT]
"""

import json
import random
import sys
import sysconfig
from pathlib import Path

from model2vec import StaticModel

PHRASES = [
    "Crème brûlée à São Paulo, naïve façade",
    "Straße ÄÖÜ İstanbul ΟΔΥΣΣΕΥΣ ǅ ﬁne Ǆ",
    "e\u0301 a\u0323\u0308 Vie\u0323\u0302t Nam tiếng",
    "重试失败的请求，然后返回。",
    "ファイルを読み込む ｶﾞｷﾞ ＡＢＣ１２３ ㈱ ①",
    "요청을 다시 시도합니다 \u1112\u1161\u11ab",
    "Повторить запрос — ещё раз",
    "إعادة المحاولة שָׁלוֹם",
    "अनुरोध फिर से भेजें น้ำ ทำงาน",
    "🙂 👍🏽 👩\u200d💻 ❤\ufe0f 🇩🇪 1\ufe0f\u20e3 ™\ufe0f",
    "a\tb\r\nc\x00d\x7fe\x85f\xa0g\u2003h\u200bi\ufeffj\ufffdk\u2028l\x0bm\x1cn\xado",
    "[UNK] [PAD]x [CLS] [unk] <s> </s> <unk> a <pad>b <mask> ▁x ##ing",
    "“quoted” … ±5 € x² ½ → ∑ «»",
    "x" * 120,
    "   ",
]
BLOCKS = [(0x20, 0x24F), (0x300, 0x52F), (0x2000, 0x206F), (0x3000, 0x30FF), (0x4E00, 0x9FA5), (0x1F600, 0x1F64F)]


def strings(count: int) -> list[str]:
    """Mix lines of Python's standard library, phrases in many scripts and random characters."""
    rng = random.Random(1)
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    code = [line for f in files for line in f.read_text("utf-8", "replace").splitlines(keepends=True)]

    def part() -> str:
        kind = rng.random()
        if kind < 0.4:
            at = rng.randrange(len(code))
            return "".join(code[at : at + rng.choice([1, 1, 3, 10, 120])])
        if kind < 0.85:
            phrase = rng.choice(PHRASES)
            return phrase[rng.randrange(len(phrase)) :] if kind < 0.6 else phrase
        return "".join(chr(rng.randint(*rng.choice(BLOCKS))) for _ in range(rng.randint(1, 12)))

    mixed = (rng.choice(["", " ", "\n"]).join(part() for _ in range(rng.randint(1, 4))) for _ in range(count))
    return ["", *PHRASES, *mixed][:count]


def main() -> None:
    model = StaticModel.from_pretrained(sys.argv[1], force_download=False)
    texts = strings(int(sys.argv[2]) if len(sys.argv) > 2 else 2000)
    for text, ids, vector in zip(texts, model.tokenize(texts), model.encode(texts), strict=True):
        print(json.dumps({"text": text, "ids": ids, "vector": vector.tolist()}))


if __name__ == "__main__":
    main()
