"""From a fitted scikit-learn model to a header that is verified on an emulated Cortex-M4."""

from sklearn.datasets import load_wine
from sklearn.ensemble import RandomForestClassifier

import sapwood

X, y = load_wine(return_X_y=True, as_frame=True)
forest = RandomForestClassifier(n_estimators=10, random_state=0).fit(X, y)
model = sapwood.convert(forest)
model.generate("wine.h")
print(model.verify(X, cpu="cortex-m4"))
