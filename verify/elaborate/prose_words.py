"""The English and Chinese words that state a hypothesis about a symbol. One row for each meaning."""

from __future__ import annotations

# A meaning is a property's name, `in` and a set, or a relation to zero; several are joined by commas.
# Where rows overlap the earlier wins, so longer phrases come first. A row with no meaning hides its words.
_ENDS_PHRASE = r"(?! (?!(?:and|[a-z]+ing|[a-z]+ed)\b)[a-z])"  # unlike "vector space" and "matrix entry"
WORDS = {
    r"[不非](?:对称|(?:相互)?独立|可逆|正定|正交)|向量空间": "",
    r"(?:linearly|affinely) independent|independent (?:variables?|of (?:the|a)\b)": "",
    r"线性无关|线性独立|自变量": "",
    r"(?:even|odd|positive|negative|constant) (?:functions?|powers?|terms?|directions?|roots?|case)": "",
    r"(?:main|the|its)[- ]?diagonal(?! matri)|diagonal (?:elements?|entries|entry)|对角线": "",
    # A thing that is nearly symmetric, block diagonal or a half-integer is not that.
    r"(?:nearly|almost|approximately|asymptotically|block|half|quasi|off|tri|bi)[- ](?!surely)[a-z]+": "",
    r"(?:分块|准|三|近似)(?:对角|对称|正交|[上下]三角|独立)|半整数": "",
    r"(?:is|are) (?:positive|negative) (?:when|if|for|on|at)\b|even (?:if|though|when|more)|真实数?|正负": "",
    r"positive[- ]semi-?[- ]?definite|non-?negative[- ]definite|半正定": "positive_semidefinite",
    r"positive[- ]definite|正定": "positive_definite",
    r"(?:covariance|precision|correlation|scale) (?:matri(?:x|ces)|structures?)|(?:协方差|精度|相关)矩?阵": (
        "positive_definite"
    ),
    r"(?:skew|anti)-?[- ]?symmetric|反对称": "skew_symmetric",
    r"symmetric(?! (?:about|around|with|distribution|function))|对称(?!性|轴)": "symmetric",
    r"hermitian|self-adjoint|埃尔米特|厄米": "hermitian",
    r"orthonormal columns": "orthonormal_columns",
    # Models are real, so a unitary matrix is an orthogonal one.
    r"(?:orthonormal|rotation|permutation) matri(?:x|ces)|unitary|酉": "orthogonal",
    r"orthogonal to|(?:orthogonal )?projection matri(?:x|ces)": "",
    r"orthogonal|正交": "orthogonal",
    r"idempotent|幂等": "idempotent",
    r"diagonal|对角矩?阵": "diagonal",
    r"upper[- ]triangular|上三角": "upper_triangular",
    r"lower[- ]triangular|下三角": "lower_triangular",
    r"invertible|non-?singular|可逆|非奇异": "invertible",
    r"square matri(?:x|ces)|方阵": "square",
    r"iid|independent(?:ly)?,? (?:and )?identically distributed|独立同分布": "iid",
    r"conditionally independent|条件独立": "",
    r"pairwise independent|两两(?:相互)?独立": "uncorrelated",
    r"(?:statistically |mutually |stochastically )?independent|(?:相互|互相|彼此)?独立": "independent",
    r"uncorrelated|不相关": "uncorrelated",
    r"mutually exclusive|disjoint|互斥|互不相容": "disjoint",
    r"random vectors?|随机向量": "random,vector",
    r"random matri(?:x|ces)|随机矩阵": "random,matrix",
    r"random variables?|随机变量": "random",
    r"events?|事件": "event",
    r"constants?|non-?random|deterministic|常数|常量": "constant",
    r"unit vectors?|单位向量": "vector,unit",
    rf"matri(?:x|ces){_ENDS_PHRASE}|矩阵": "matrix",
    rf"(?:eigen)?vectors?{_ENDS_PHRASE}|向量": "vector",
    r"scalars?|标量": "scalar",
    r"non-?negative|非负": "ge",
    r"non-?positive|非正": "le",
    r"non-?zero|非零|不为零": "ne",
    r"正整数": "in Z,gt",
    r"正实?数": "gt",
    r"(?:strictly )?positive|为正": "gt",
    r"(?:strictly )?negative|负数|为负": "lt",
    r"natural numbers?|自然数": "in N",
    r"integers?|whole numbers?|整数": "in Z",
    r"complex numbers?|复数": "in C",
    r"real numbers?|实数": "in R",
    r"even|偶数": "even",
    r"odd|奇数": "odd",
    r"primes?(?: numbers?)?|[素质]数": "prime",
}
# Said of several subjects together, and worth knowing even when the prose names none.
JOINT = frozenset({"independent", "iid", "uncorrelated", "disjoint"})
# "with mean μ and variance σ²"
MOMENTS = {
    r"mean(?: vector)?|expected value|expectation|均值|(?:数学)?期望": "expect",
    r"standard deviation|标准差": "deviation",
    r"covariance(?: matrix)?|协方差(?:矩阵)?": "cov",
    r"variance|方差": "var",
}
