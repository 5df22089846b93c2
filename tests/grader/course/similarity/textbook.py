"""Students of the mle lab who each write, on their own, one of the usual answers to every task."""

#: For each function, its usual bodies, with the commonest first.
USUAL = {
    "ml_estim_bernoulli(x)": ["np.mean(x)", "np.sum(x) / len(x)", "np.sum(x == 1) / x.size"],
    "loglik_bernoulli(x, p)": [
        "np.sum(xlogy(x, p) + xlogy(1 - x, 1 - p))",
        "xlogy(x.sum(), p) + xlogy(len(x) - x.sum(), 1 - p)",
        "np.sum(np.log(np.where(x == 1, p, 1 - p)))",
        "np.log(p**x * (1 - p) ** (1 - x)).sum()",
    ],
    "ml_estim_binomial(z, n)": ["np.mean(z) / n", "np.sum(z) / (len(z) * n)", "np.mean(z / n)"],
    "ml_estim_categorical(counts)": [
        "counts / np.sum(counts)",
        "np.array([c / sum(counts) for c in counts])",
    ],
    "ml_estim_multinomial(X)": [
        "X.sum(axis=0) / X.sum()",
        "ml_estim_categorical(X.sum(axis=0))",
        "X.mean(axis=0) / X.sum(axis=1).mean()",
    ],
    "loglik_categorical(counts, p)": [
        "np.sum(xlogy(counts, p))",
        "np.sum(counts[counts > 0] * np.log(p[counts > 0]))",
        "sum(c * np.log(q) for c, q in zip(counts, p) if c > 0)",
    ],
    "ml_estim_normal(x)": [
        "np.mean(x), np.var(x)",
        "np.mean(x), np.mean((x - np.mean(x)) ** 2)",
        "x.sum() / len(x), np.sum((x - x.sum() / len(x)) ** 2) / len(x)",
        "x.mean(), x.std() ** 2",
    ],
    "log_normal(x, mu, var)": [
        "-0.5 * np.log(2 * np.pi * var) - (x - mu) ** 2 / (2 * var)",
        "-0.5 * (np.log(2 * np.pi * var) + (x - mu) ** 2 / var)",
        "-np.log(np.sqrt(2 * np.pi * var)) - 0.5 * (x - mu) ** 2 / var",
        "-0.5 * np.log(2 * np.pi) - 0.5 * np.log(var) - (x - mu) ** 2 / (2 * var)",
    ],
    "loglik_normal(x, mu, var)": [
        "np.sum(log_normal(x, mu, var))",
        "-len(x) / 2 * np.log(2 * np.pi * var) - np.sum((x - mu) ** 2) / (2 * var)",
    ],
    "estimate_prior(label, labels)": [
        "np.mean(labels == label)",
        "np.sum(labels == label) / len(labels)",
        "len(labels[labels == label]) / len(labels)",
    ],
}


def textbook_answers(rng):
    functions = (
        f"def {header}:\n    return {rng.choices(bodies, [9, 4, 2, 1][: len(bodies)])[0]}\n"
        for header, bodies in USUAL.items()
    )
    return "\n\n".join(["import numpy as np\nfrom scipy.special import xlogy\n", *functions])
