"""What is left of responses or predictions after taking out what their classes explain."""

import numpy as np

from wugflow.evaluation.arrays import Codes, Matrix, Vector, is_constant, means, sums


class Residuals:
    """`values` less the class's mean or, given `prompts`, less a multinomial's share.

    The multinomial has only an intercept for each class, and every prompt counts alike.
    """

    def __init__(self, values: Vector, classes: Codes, prompts: Codes | None = None) -> None:
        self.classes = classes
        self.member = np.asarray(classes[:, None] == np.arange(classes.max() + 1), dtype=float)
        unit = 1.0
        self.slopes: Matrix
        """How each row's fitted value moves with each class's intercept."""
        if prompts is None:
            # Scaling keeps the squares of tiny probabilities from underflowing.
            unit = 0.0 if is_constant(values) else float(np.ptp(values))
            values = (values - values.min()) / (unit or np.inf)
            fitted, self.slopes = means(classes, values), self.member
        else:
            fitted, self.slopes = _class_shares(values, self.member, prompts)
        self.values = values - fitted
        self.squares = float(self.values @ self.values) * unit * unit
        """Their sum of squares, in the units of the values given."""
        self.vary = bool(np.abs(self.values).max() > 1e-9)
        information = self.member.T @ self.slopes
        self.to_intercepts = np.linalg.pinv(information, rtol=1e-10, hermitian=True)
        """From changes in the classes' totals to those in their intercepts."""
        self.free = len(values) - (0 if prompts is None else int(prompts.max()) + 1)
        self.df = self.free - round(np.sum(self.to_intercepts * information))
        # Residuals with a single degree of freedom correlate perfectly with any others.
        self.explicable = self.vary and self.df > 1

    def shifts(self, lemma: Codes) -> tuple[Matrix, Vector]:
        """Leaving out each lemma: the change in the intercepts, and its own rows' new residuals.

        This is exact for means, and for shares of the same two classes. Otherwise it is one step.
        """
        held = table(lemma, self.member, self.slopes[np.arange(len(lemma)), self.classes])
        total = held.sum(axis=0)
        left = np.where(total - held > 1e-9 * total, total - held, np.inf)
        shift = -(table(lemma, self.member, self.values) * total / left) @ self.to_intercepts
        return shift, self.values - (self.slopes * shift[lemma]).sum(axis=1)


def table(groups: Codes, columns: Matrix, weights: Vector) -> Matrix:
    """The weighted sum of each column in each group."""
    return np.column_stack([sums(groups, weights * column) for column in columns.T])


def _class_shares(shares: Vector, member: Matrix, prompts: Codes) -> tuple[Vector, Matrix]:
    def fit(intercepts: Vector) -> tuple[Vector, float]:
        eta = member @ intercepts
        eta -= means(prompts, eta)
        eta -= np.log(sums(prompts, np.exp(eta)))[prompts]
        return np.exp(eta), float(shares @ eta)

    intercepts = np.zeros(member.shape[1])
    fitted, loglik = fit(intercepts)
    for _ in range(200):
        slopes = fitted[:, None] * (member - table(prompts, member, fitted)[prompts])
        gradient, information = (shares - fitted) @ member, member.T @ slopes
        if (np.abs(gradient) <= 1e-13 * (1 + shares @ member)).all():
            break
        # The ridge settles the intercepts' common level, and a class that never gets a share.
        ridge = np.diag(1e-9 * information.diagonal() + 1e-15 * (1 + fitted @ member))
        step = np.linalg.solve(information + ridge, gradient)
        step /= max(1, np.abs(step).max() / 3)
        while (ahead := fit(intercepts + step))[1] < loglik - 1e-12 * len(shares):
            step /= 2
        intercepts, (fitted, loglik) = intercepts + step, ahead
    return fitted, slopes
