"""Small archives in the layouts of the real corpora, with their known defects."""

import gzip
import io
import json
import random
import tarfile

from tests.studies import WORDS


def tar(files, compress=True):
    """A name that ends in a slash is a folder's entry."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz" if compress else "w") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(data)
            member.type = tarfile.DIRTYPE if name.endswith("/") else tarfile.REGTYPE
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def write_tar(path, files):
    path.write_bytes(tar(files))
    return path


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def prose(seed, sentences):
    """Sentences of ten words each."""
    rng = random.Random(seed)
    return [f"The {' '.join(rng.choices(WORDS, k=9))}." for _ in range(sentences)]


def nitf(number, year, text=None, abstract=None, teaser=(), sections="World"):
    def block(kind, lines):
        inner = "".join(f"<p>{line}</p>" for line in lines)
        return f'<block class="{kind}">{inner}</block>' if lines else ""

    text = prose(number, 22) if text is None else text
    abstract = " ".join(text[2:13]) + "; photo (M)" if abstract is None else abstract
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE nitf SYSTEM "absent/nitf-3-3.dtd">
<nitf><head><meta content="{sections}" name="online_sections"/>
<meta content="{year}" name="publication_year"/>
<docdata><doc-id id-string="{number}"/></docdata></head>
<body><body.head><hedline><hl1>Headline</hl1></hedline><abstract><p>{abstract}</p></abstract>
</body.head><body.content>{block("lead_paragraph", text[:1])}
{block("online_lead_paragraph", teaser)}{block("full_text", text)}
{block("correction_text", ["Corrected."])}</body.content></body></nitf>"""


def nyt(folder):
    months = {
        "2004/12": {
            1: {},
            2: {"sections": "World; Real Estate"},
            3: {"text": [], "abstract": "Words."},
            4: {"text": prose(4, 19)},
            5: {"abstract": "Too short."},
        },
        "2005/01": {6: {}},
        "2006/01": {7: {"teaser": ["A teaser."]}, 8: {}},
    }
    files = {"nyt_corpus/data/": "", "nyt_corpus/dtd/nitf-3-3.dtd": "<!ELEMENT nitf ANY>"}
    for month, articles in months.items():
        inner = {
            f"{month[5:]}/01/{number:07}.xml": nitf(number, month[:4], **options)
            for number, options in articles.items()
        }
        files[f"nyt_corpus/data/{month}.tgz"] = tar({f"{month[5:]}/": ""} | inner)
    return write_tar(folder / "nyt_corpus_LDC2008T19.tgz", files)


def trec(number, body=None):
    body = body or "<TEXT>\n   " + "\n   ".join(prose(number, 5)) + "\n</TEXT>"
    return f"<DOC>\n<DOCNO> {number} </DOCNO>\n<HEAD>Headline</HEAD>\n{body}\n</DOC>\n"


def perdocs(*numbers, text=None):
    return "".join(
        f'<SUM DOCSET="d" TYPE="PERDOC"\nSIZE="100"\nDOCREF=" {number} "\nSELECTOR="A" '
        f'SUMMARIZER="B">\n{text or " ".join(prose(number, 4)[::3])}\n</SUM>\n'
        for number in numbers
    )


DUC_BODIES = {
    "AP1": "<TEXT>\n   AT&T rose\nsharply.\n   Two &amp; more.</TEXT><TEXT>\n   Three.\n</TEXT>",
    "WSJ1": "<LP>\n   The lead.\n</LP>\n<TEXT>\n   The rest.\n</TEXT>",
    "SJMN91-06154062": "<LEADPARA>The lead.;  R&amp;D.</LEADPARA><TEXT>One.;  Two.</TEXT>",
    "LA1": "<BYLINE><P>By line</P></BYLINE><TEXT>\n<P>\nOne.\n</P>\n<P>\nTwo.\n</P>\n</TEXT>",
    "FT1": "<DATE>910514</DATE><TEXT>\nOne.\n   Two.\n</TEXT>",
    "FBIS3-1": "<TEXT>\nLanguage: <F P=105>Spanish</F>\n  One\nline.\n  Two.\n</TEXT>",
}


def duc(folder):
    marked = [name.replace("SJMN", "SMN") for name in DUC_BODIES]
    plain = [f"AP9-{number}" for number in range(8)]
    first = {f"training/d09b/docs/{name}": trec(name, body) for name, body in DUC_BODIES.items()}
    first |= {f"test/docs/d35f/{name}": trec(name) for name in [*plain, "AP9-alone"]}
    first |= {
        "training/d09b/docs/FBIS3-1~": trec("FBIS3-1"),
        "training/d09b/d09bb/perdocs": perdocs(*marked, "AP-absent"),
        "training/d09b/d09bb/100": "A summary of the whole set.",
        "test/duplicate.summaries/d35ff/perdocs": perdocs(*plain, text="Not the original."),
        "test/duplicate.summaries/d35fg/perdocs": perdocs(*plain[2:4]),
        "test/original.summaries/d35ff/perdocs": perdocs(*plain).replace("</SUM>", "</SUM", 1),
    }
    inner = {f"docs/{docset}/AP2": trec("AP2") for docset in ("d061j", "d062j")}
    inner["docs.with.sentence.breaks/d061j/AP2.S"] = trec("AP2")
    summaries = {f"{name}/perdocs": perdocs("AP2") for name in ("d061jb", "d061ji", "d062ja")}
    archives = {
        "DUC2001_Summarization_Documents.tgz": ("data", first),
        "DUC2002_Summarization_Documents.tgz": (".", {"duc2002testdocs.tar": tar(inner, False)}),
        "DUC2002_test_data.tar.gz": ("summaries/summaries", summaries),
    }
    return [
        write_tar(
            folder / name, {f"{name.partition('.')[0]}/{top}/{k}": v for k, v in files.items()}
        )
        for name, (top, files) in archives.items()
    ]


def reddit(folder):
    files = {"annotator_a/abstractive/lost.abstractive": "No such story."}
    for number in range(20):
        name, text = f"s{number:02}", prose(number, 6)
        files[f"narrative/{name}.story"] = "\n*****\n".join(text)
        files[f"annotator_b/abstractive/{name}.abstractive"] = f"{text[1]}\n{text[3]}"
        files[f"annotator_a/abstractive/{name}.abstractive"] = f"{text[0]}\n{text[4]}"
        files[f"annotator_a/extractive/{name}.majority"] = text[2]
        files[f"annotator_a/extractive/{name}.union"] = "Ignored."
    files = {f"./eacl_sample_full/{name}": text for name, text in files.items()}
    return write_tar(folder / "aligned-summarization-data.tar.gz", files)


def newsroom(folder):
    files = {}
    for split in ("train", "dev", "test"):
        rows = [
            {
                "url": "the same for all",
                "text": "\n\n".join(text := prose(f"{split}{number}", 5)),
                "summary": f"{text[0]} {text[2]}",
                "density_bin": "mixed" if number % 3 else "extractive",
            }
            for number in range(6)
        ]
        rows += [rows[1] | {"summary": None}, rows[1] | {"text": ""}]
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        files[f"release/{split}.jsonl.gz"] = gzip.compress(lines.encode())
    return write_tar(folder / "newsroom-release.tar.gz", files)


def nnsum(folder):
    files = {}
    for split in ("train", "valid", "test"):
        for number in range(3):
            name, text = f"{split}.{number}", prose(f"{split}{number}", 5)
            inputs = [{"text": s, "tokens": [*s[:-1].lower().split(), " ", "."]} for s in text]
            inputs.insert(1, {"text": " ", "tokens": [" "]})
            files[f"inputs/{split}/{name}.json"] = json.dumps({"id": name, "inputs": inputs})
            files[f"labels/{split}/{name}.json"] = json.dumps({"id": name, "labels": [0] * 6})
            files[f"human-abstracts/{split}/{name}.b.txt"] = f"{text[1]}\n{text[4]}"
            files[f"human-abstracts/{split}/{name}.a.txt"] = f"{text[0]}\n{text[3]}"
    return write_tar(folder / "pubmed.tar.gz", {f"pubmed/{k}": v for k, v in files.items()})
