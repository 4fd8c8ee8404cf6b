// ml-pca, for an audit:  pca-reference audit --command 'node pca.js SVD'
const { readFileSync } = require("node:fs");
const { PCA } = require("ml-pca");

const [method, file, count] = process.argv.slice(2); // SVD, covarianceMatrix or NIPALS; DATA.csv; K
const k = Number(count);
const lines = readFileSync(file, "utf8").trim().split("\n");
const X = lines.map((line) => line.split(",").map(Number));

const pca = new PCA(X, { method, nCompNIPALS: k });
console.log(
  JSON.stringify({
    components: pca.getLoadings().to2DArray().slice(0, k),
    explained_variance: pca.getEigenvalues().slice(0, k),
    explained_variance_ratio: pca.getExplainedVariance().slice(0, k),
    mean: pca.toJSON().means,
    scores: pca.predict(X, { nComponents: k }).to2DArray(),
  }),
);
