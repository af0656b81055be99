"""What Typst's symbols and functions are in LaTeX. A name that both spell alike needs no row."""

from __future__ import annotations

import re

# Of several names for one LaTeX spelling, repairs are written with the first.
_SHORTHANDS = r"""
<==> \iff   <=> \Leftrightarrow   ==> \implies   <== \impliedby   |-> \mapsto   --> \longrightarrow
<-> \leftrightarrow   ... \dots   => \Rightarrow   -> \to   <- \gets   <= \le   >= \ge   != \ne
:= \coloneqq   =: \eqqcolon   << \ll   >> \gg   || \|   [| \llbracket   |] \rrbracket   ~ \sim   % \%
{ \{   } \}
"""
_SYMBOLS = r"""
dot \cdot   dot.op \cdot   dot.c \cdot   times \times   plus +   minus -   eq =   lt <   gt >   slash /
plus.minus \pm   minus.plus \mp   eq.not \ne   lt.eq \le   gt.eq \ge   lt.eq.slant \le   gt.eq.slant \ge
lt.eq \leq   gt.eq \geq   lt.double \ll   gt.double \gg   eq.def \triangleq   eq.delta \triangleq
colon.eq \coloneqq   eq.triple \equiv   equiv.not \not\equiv   eq.quest \overset{?}{=}   prop \propto
tilde \sim   tilde.op \sim   tilde.eq \simeq   tilde.equiv \cong   approx.eq \approxeq   in.not \notin
in.rev \ni   subset.eq \subseteq   supset.eq \supseteq   subset.neq \subsetneq   succ.eq \succeq
prec.eq \preceq   divides \mid   divides.not \nmid   union \cup   inter \cap   sect \cap   without \setminus
union.big \bigcup   inter.big \bigcap   sect.big \bigcap   nothing \emptyset   and \land   or \lor   not \neg
oo \infty   infinity \infty   partial \partial   diff \partial   dif \,\mathrm{d}   Dif \,\mathrm{D}
nabla \nabla   gradient \nabla   laplace \Delta   product \prod   integral \int   integral.double \iint
integral.triple \iiint   integral.cont \oint   integral.surf \oiint   compose \circ   convolve *   ast *
ast.op *   star.op \star   times.o \otimes   times.circle \otimes   plus.o \oplus   plus.circle \oplus
dot.o \odot   dot.circle \odot   degree ^\circ   percent \%   prime '   prime.double ''   tack.b \top
tack.t \perp   bar.v |   bar.v.double \|   bar |   planck \hbar   planck.reduce \hbar   dots.h \ldots
dots.c \cdots   dots.h.c \cdots   dots.v \vdots   dots.down \ddots   dots.up \ddots   chevron.l \langle
chevron.r \rangle   angle.l \langle   angle.r \rangle   floor.l \lfloor   floor.r \rfloor   ceil.l \lceil
ceil.r \rceil   paren.l (   paren.r )   bracket.l [   bracket.r ]   brace.l \{   brace.r \}   comma ,   semi ;
colon :   excl !   arrow \to   arrow.r \to   arrow.r.long \longrightarrow   arrow.l \gets   arrow.t \uparrow
arrow.b \downarrow   arrow.r.double \Rightarrow   arrow.double \Rightarrow   arrow.r.double.long \implies
arrow.l.double \Leftarrow   arrow.l.r.double \Leftrightarrow   arrow.l.r.double.long \iff
arrow.r.bar \mapsto   epsilon \varepsilon   epsilon.alt \epsilon   phi \varphi   phi.alt \phi
theta.alt \vartheta   rho.alt \varrho   integral.cont.ccw \oint   integral.cont.cw \oint
sigma.alt \varsigma   pi.alt \varpi   kappa.alt \varkappa   mod \bmod   tg \tan   ctg \cot   thin \,   med \:
thick \;   space \;   space.thin \,   space.med \:   space.en \;   space.quad \quad   wide \qquad
square.filled \blacksquare   square.stroked \square   triangle.stroked.t \triangle   id \mathrm{id}
"""
# `#1` is the first argument, and so on.
_FUNCTIONS = r"""
frac \frac{#1}{#2}   binom \binom{#1}{#2}   sqrt \sqrt{#1}   root \sqrt[#1]{#2}   abs \left|#1\right|
norm \left\|#1\right\|   floor \lfloor#1\rfloor   ceil \lceil#1\rceil   round \operatorname{round}(#1)
bold \boldsymbol{#1}   upright \mathrm{#1}   italic \mathit{#1}   cal \mathcal{#1}   scr \mathscr{#1}
bb \mathbb{#1}   frak \mathfrak{#1}   sans \mathsf{#1}   mono \mathtt{#1}   hat \hat{#1}   tilde \tilde{#1}
macron \bar{#1}   dash \bar{#1}   overline \overline{#1}   underline \underline{#1}   arrow \vec{#1}
arrow.r \vec{#1}   harpoon \vec{#1}   dot \dot{#1}   dot.double \ddot{#1}   diaer \ddot{#1}
dot.triple \dddot{#1}   breve \breve{#1}   caron \check{#1}   acute \acute{#1}   grave \grave{#1}
circle \mathring{#1}   cancel \cancel{#1}   underbrace \underbrace{#1}   overbrace \overbrace{#1}
underbracket \underbrace{#1}   overbracket \overbrace{#1}   underparen \underbrace{#1}
overparen \overbrace{#1}   lr #1   mid #1   display #1   inline #1   script #1   sscript #1   limits #1
scripts #1   serif #1   stretch #1   text #1   box #1   class #2   bf \boldsymbol{#1}   boxed \boxed{#1}
qty #1\,#2
"""


def _rows(table: str) -> list[tuple[str, str]]:
    return re.findall(r"(\S+) (\S+)", table)


SHORTHANDS = dict(_rows(_SHORTHANDS))
SYMBOLS = {
    **dict(reversed(_rows(_SYMBOLS))),
    **{letter * 2: rf"\mathbb{{{letter}}}" for letter in map(chr, range(ord("A"), ord("Z") + 1))},
}
FUNCTIONS = dict(_rows(_FUNCTIONS))
SPELLINGS = {latex: name for name, latex in reversed([*_rows(_SHORTHANDS), *_rows(_SYMBOLS)])}
ENVIRONMENTS = {"(": "pmatrix", "[": "bmatrix", "{": "Bmatrix", "|": "vmatrix", "||": "Vmatrix"}
