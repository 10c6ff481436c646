"""Files, archives, macros, numbers and Markdown: what is read, and where it is said to stand."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from relucheck import Document, InputError
from relucheck.documents.signs import squeezed

MAIN = "\\documentclass{article}\\usepackage{own}\n\\begin{document}\n\\input{parts/one}\n\\end{document}\n"
FILES = {"main.tex": MAIN, "own.sty": r"\newcommand{\sq}[1]{#1^2}", "parts/one.tex": "Then\n\\[ \\sq{x} \\ge 0 \\]"}


def links(paper):
    return [(link.place.file, link.place.line, squeezed(link.question.tex)) for link in paper.manuscript.links.values()]


def formulas(paper):
    return [tex for _, _, tex in links(paper)]


def write(folder, files):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def tar(name, files, links=()):
    with tarfile.open(name, "w:gz") as archive:
        for member, text in files.items():
            info = tarfile.TarInfo(member)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
        for member, target in links:
            info = tarfile.TarInfo(member)
            info.type, info.linkname = tarfile.SYMTYPE, target
            archive.addfile(info)


@pytest.mark.parametrize("source", ["paper/main.tex", "paper", "paper.tar.gz", "2401.00001v2", "paper.zip"])
def test_a_file_a_folder_and_an_archive_read_alike(source):
    write("paper", FILES)
    tar("paper.tar.gz", FILES)
    tar("2401.00001v2", {f"./{name}": text for name, text in FILES.items()})
    with zipfile.ZipFile("paper.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)
    assert links(Document(source)) == [("parts/one.tex", 2, r"x^2\ge0")]


def test_subfiles():
    part = "\\documentclass[main]{subfiles}\n\\begin{document}\n$$1 < 2$$\n\\end{document}"
    write("p", {"a.tex": part, "main.tex": MAIN.replace(r"\input{parts/one}", r"\subfile{a} $$3 < 4$$")})
    assert links(Document("p")) == [("a.tex", 3, "1<2"), ("main.tex", 3, "3<4")]


def test_an_archive_of_one_file():
    Path("2401.00002.gz").write_bytes(gzip.compress(rb"\documentclass{article} $$1 < 2$$"))
    assert formulas(Document("2401.00002.gz")) == ["1<2"]


@pytest.mark.parametrize("name", ["../secret", "{absolute}", "link", "linked/secret", "main"])
def test_nothing_outside_the_folder_is_read(tmp_path, name):
    main = rf"\input{{{name.format(absolute=tmp_path / 'secret')}}} \usepackage{{../secret}} \[ 1 < 2 \]"
    write(".", {"secret.tex": r"\[ 3 < 4 \]", "secret.sty": r"\[ 5 < 6 \]", "paper/main.tex": main})
    Path("paper/link.tex").symlink_to("../secret.tex")
    Path("paper/linked").symlink_to("..")
    tar("paper.tgz", {"main.tex": main, "../secret.tex": r"\[ 3 < 4 \]"}, [("link.tex", "../secret.tex")])
    for source in ("paper/main.tex", "paper.tgz"):
        paper = Document(source)
        assert formulas(paper) == ["1<2"]
        assert "main.tex:1: " in (said := str(paper.check())) and "was not read" in said


@pytest.mark.parametrize(
    ("files", "source", "message"),
    [
        ({}, "paper.tex", "no such file"),
        ({"paper.tex": "Only words."}, "paper.tex", "no displayed equation"),
        ({"d/a.tex": MAIN, "d/b.tex": MAIN}, "d", "several documents"),
        ({"d/a.txt": ""}, "d", "holds no .tex"),
        ({"paper.zip": "text"}, "paper.zip", "not an archive"),
        ({"paper.tar.gz": gzip.compress(bytes(range(256)) * 99)[:-20]}, "paper.tar.gz", "not an archive"),
        ({"paper.gz": gzip.compress(b" " * 9_000_000)}, "paper.gz", "too large"),
    ],
)
def test_bad_sources_are_refused(files, source, message):
    write(".", files)
    with pytest.raises(InputError, match=message):
        Document(source)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_they_are_saved(encoding, newline):
    write(".", {"P.TEX": "By Hölder, % a remark\n\n\\[ 1\n < 2 \\]".replace("\n", newline).encode(encoding)})
    assert links(Document("P.TEX")) == [("P.TEX", 4, "1<2")]


@pytest.mark.parametrize(
    ("definition", "use", "expanded"),
    [
        (r"\newcommand\f[2][2]{#2^#1}", r"\f{x} + \f[3]y", "x^2+y^3"),
        (r"\newcommand{\f}{x} \providecommand{\f}{y}", r"\f", "x"),
        (r"\newcommand{\f}{x} {\renewcommand{\f}{y}}", r"\f", "x"),
        (r"\def\f(#1,#2){#2-#1}", r"\f(a,b)", "b-a"),
        (r"\def\f{x} \let\g=\f \def\f{y}", r"\g\f", "xy"),
        (r"\let\old\phi \let\phi\varphi \let\varphi\old", r"\phi + \varphi", r"\varphi+\phi"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname*{tr}A"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{x} \abs[\big]{y}", r"\lvertx\rvert\lverty\rvert"),
        (r"\DeclarePairedDelimiterX\ip[2]{\langle}{\rangle}{#1,#2}", r"\ip{x}{y}", r"\langlex,y\rangle"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfNoValueF{#2}{_#2}}", r"\f*[1]x \f y", "-x_1y"),
        (r"\makeatletter\def\f{\@ifstar\f@a\f@b}\def\f@a{x}\def\f@b{y}\makeatother", r"\f* \f", "xy"),
        (r"\newif\iflong \longtrue \iflong\def\f{x}\else\def\f{y}\fi", r"\f", "x"),
        (r"\def\n{0} \ifnum\n=1 \def\f{x}\iftrue\fi\else\def\f{y}\fi", r"\f", "y"),
        (r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\bm\x}}", r"\cB", r"\bmB"),
        (r"\def\f#1{\expandafter\def\csname v#1\endcsname{\bm#1}} \forcsvlist\f{x, y}", r"\vx\vy", r"\bmx\bmy"),
        (r"\newcommand{\f}{\ensuremath{x}\xspace}", r"\textcolor{red}{\f}", "{x}"),
        (
            r"\def\loop#1{\ifx\loop#1\else\one{#1}\expandafter\loop\fi}"
            r"\def\one#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}} \loop AB\loop",
            r"\cA + \cB",
            r"\mathcal{A}+\mathcal{B}",
        ),
    ],
)
def test_macros(document, definition, use, expanded):
    assert formulas(document(rf"{definition} \[ {use} \le 1 \]")) == [rf"{expanded}\le1"]


@pytest.mark.parametrize(
    "bad",
    [
        r"\def\a{\a\a} \[ \a \le 1 \]",
        r"\def\a#1{\a{#1#1}} \[ \a x \le 1 \]",
        r"\def\a#1{#1#1} \[ " + r"\a{" * 40 + "x" + "}" * 40 + r" \le 1 \]",
        r"\[ \frac{x}{ \le 1 \]",
        r"\[ x \le 1",
        r"$$ x \le 1",
        r"\begin{align} x &\le 1",
        r"\[ " + "(" * 3000 + r"x \le 1 \]",
        r"\[ " + "x + " * 9000 + r"x \le 1 \]",
    ],
    ids=range(9),
)
def test_one_bad_display_costs_only_itself(results, bad):
    first, *middle, last = results(f"\\[ 1 < 2 \\]\n\n{bad}\n\nThen \\[ 3 < 4. \\]")
    assert (first.verdict, last.verdict, last.source["line"]) == ("proved", "proved", 10)
    assert all((result.verdict, result.statement) == ("unknown", None) for result in middle)


def test_a_link_stands_at_its_relation_sign(document):
    body = r"""\newcommand{\al}[1]{\begin{align}#1\end{align}} \def\be{\begin{equation}} \def\ee{\end{equation}}
        \newenvironment{steps}{\begin{eqnarray*}}{\end{eqnarray*}}
        \al{ a
            &= b % < z
            \\ &\le
            c }
        \be d < e \ee \begin{steps} f &>&
            g \end{steps} \begin{verbatim} \[ 1 = 2 \] \end{verbatim} \verb|$$| \url{a%b} $a$$b$ $$ h
            \ge i $$"""
    assert [link[1:] for link in links(document(body))] == [
        (9, "a=b"),
        (10, r"b\lec"),
        (12, "d<e"),
        (12, "f>g"),
        (14, r"h\gei"),
    ]


def test_printed_numbers(document):
    body = r"""\newtheorem{thm}{Theorem}[section] \newtheorem{cor}[thm]{Corollary} \numberwithin{equation}{section}
        \section{One} \section*{Aside} \section{Two}
        \begin{thm}\label{t} \begin{align} a &= b \\ &= c \nonumber \\ &= d \label{e} \end{align} \end{thm}
        \begin{cor} \begin{equation} a = e \tag{$*$} \end{equation} \end{cor}
        \begin{subequations} \begin{gather} a = f \\ a = g \end{gather} \end{subequations}
        \appendix \section{Proofs}
        \begin{proof}[Proof of Theorem~\ref{t}] \begin{equation} a = h \quad \text{(by \eqref{e})} \end{equation}
        \end{proof}"""
    displays = document(body).manuscript.displays
    assert [(display.number, display.within, display.section) for display in displays] == [
        ("2.1–2.2", "Theorem 2.1", "2 Two"),
        ("*", "Corollary 2.2", "2 Two"),
        ("2.3a–2.3b", "", "2 Two"),
        ("A.1", "Proof of Theorem 2.1", "A Proofs"),
    ]
    assert displays[-1].rows[0].note == "(by (2.2))"


def test_markdown():
    Path("notes.md").write_text(
        "# Notes: 100% for $5\n\n```\n$$ 1 = 2 $$\n```\n\n"
        "**Lemma 1.** Let $x \\in [0, 2]$, as in `$$`. Then\n\n$$\nx^2\n- 1 \\le 3.\n$$\n\n"
        "*Proof.* We have\n\n```math\nx^2 \\le x\n```\n\n"
        "## More\n\n<!-- relucheck: y > 0 --> So\n$$y^3 > 0$$\n"
    )
    found = [(result.source["line"], result.verdict) for result in Document("notes.md").check()]
    assert found == [(11, "proved"), (17, "refuted"), (23, "proved")]
