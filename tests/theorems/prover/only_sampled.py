"""The steps of the package's theorems that the prover does not prove. Every other step must be proved."""

ONLY_SAMPLED = {
    "sines_between_planes": ["‖UUᵀ − VVᵀ‖ = ‖sin Θ‖"],
    "eckart_young_in_the_2_norm": ["σₖ₊₁ ≤ ‖X − Y‖"],
    "fewest_axes_for_a_share": ["the axes that each method keeps retain t", "one axis fewer would not"],
    "signs_of_the_axes": ["each leading entry is positive"],
    "courant_fischer": ["ρᵢ ≤ λᵢ", "the k least eigenvalues ≤ ρ"],
    "weyl": ["|μᵢ − λᵢ| ≤ ‖E‖"],
    "weyl_for_singular_values": ["|σᵢ(Y) − σᵢ(X)| ≤ ‖F‖"],
    "scatter_is_stable": ["‖YYᵀ − XXᵀ‖ ≤ 2σ₁‖F‖ + ‖F‖²"],
    "kahan_residual_bound": ["some k eigenvalues match the ρᵢ within ‖R‖"],
    "quadratic_residual_bound": ["δ(λᵢ − ρᵢ) ≤ ‖R‖²"],
    "ostrowski": ["‖Z − U‖ ≤ η", "|ζᵢ − ρᵢ| ≤ η|ρᵢ|"],
    "davis_kahan": ["δ‖sin Θ‖ ≤ ‖R‖"],
    "davis_kahan_for_one_axis": ["δ²sin²θ ≤ ‖Su − τu‖²", "‖u − qᵢ‖² ≤ 2sin²θ"],
    "davis_kahan_for_errors": ["g‖sin Θ‖ ≤ ‖E‖ + ‖E‖‖sin Θ‖"],
    "yu_wang_samworth": ["g²‖sin Θ‖_F² ≤ 4k‖E‖²"],
    "wedin": ["δ·max(‖sin Θ‖, ‖sin Φ‖) ≤ max(‖R₁‖, ‖R₂‖)"],
    "rounding_of_dot_products": ["|fl(x·y) − x·y| ≤ γₙ Σ |xᵢyᵢ|", "fl(1 + ε) loses all of ε"],
    "rounding_of_gram_matrices": ["each entry errs by at most γₙ Σ |aᵢbᵢ|", "‖fl(XXᵀ) − XXᵀ‖_F² ≤ γₙ²‖X‖_F⁴"],
    "rounding_of_centring": [
        "|fl(m) − m| ≤ γₙa",
        "each entry errs by at most γₙ₊₁a + ε|x − m|",
        "‖fl(D) − D‖_F ≤ γₙ₊₁‖X‖_F + ε‖D‖_F",
    ],
    "transfer_components": [
        "the columns vᵢ/√θᵢ are feasible",
        "they cost 1/θ₁ + … + 1/θₘ",
        "no rival, once whitened, costs less",
    ],
    "transfer_reduces_to_pca": ["equal means give B = μI"],
}
