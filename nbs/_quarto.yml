project:
  type: website
  output-dir: _docs
  render: ["**/*.ipynb"]
  resources: [katex/]

format:
  html:
    # These two settings keep the site from loading fonts and scripts from elsewhere.
    theme: default
    html-math-method: {method: katex, url: /katex/}
    css: styles.css
    toc: true
    code-overflow: scroll
    lightbox: true
    tbl-colwidths: false
    # At 1,280 pixels this leaves room for 112 columns of code.
    grid: {sidebar-width: 240px, body-width: 920px, margin-width: 180px, gutter-width: 1rem}

website:
  title: ggm_uniform
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    footer: "[The paper, on arXiv](https://arxiv.org/abs/1808.10532)"
    contents:
      - text: Overview
        href: index.ipynb
      - section: Tutorials
        contents:
          - tutorials/01_ten_minutes.ipynb
          - tutorials/02_protein_signalling.ipynb
          - tutorials/03_brain_regions.ipynb
          - tutorials/04_more_variables_than_rows.ipynb
          - tutorials/05_graphical_lasso.ipynb
          - tutorials/06_many_subjects.ipynb
          - tutorials/07_questionnaire.ipynb
      - section: "Part I: the paper"
        contents:
          - method/01_model.ipynb
          - method/02_z_estimation.ipynb
          - method/03_lasso.ipynb
          - method/04_orthogonality.ipynb
          - method/05_estimator.ipynb
          - method/06_cross_fitting.ipynb
          - method/07_bootstrap.ipynb
          - method/08_theorem.ipynb
          - method/09_regions.ipynb
          - method/10_whole_paper.ipynb
      - section: "Part II: beyond the paper"
        contents:
          - method/11_double_selection.ipynb
          - method/12_standard_errors.ipynb
          - method/13_discoveries.ipynb
          - method/14_dependent_rows.ipynb
          - method/15_contrasts.ipynb
          - method/16_comparisons.ipynb
          - method/17_data_as_they_come.ipynb
          - method/18_conditional_draws.ipynb
          - method/19_learners.ipynb
          - method/20_diagnostics.ipynb
          - method/21_simulation.ipynb
      - section: Studies
        contents:
          - studies/calibration.ipynb
          - studies/robustness.ipynb
          - studies/awkward.ipynb
          - studies/questions.ipynb
          - studies/routes.ipynb
          - studies/draws.ipynb
          - studies/paper.ipynb
          - studies/benchmarks.ipynb
      - section: Look it up
        contents:
          - guide/options.ipynb
          - guide/data.ipynb
          - guide/limits.ipynb
          - guide/reference.ipynb
          - guide/notation.ipynb
          - guide/bibliography.ipynb
          - guide/other_tools.ipynb
          - guide/instructors.ipynb
          - guide/architecture.ipynb
      - section: The engine
        contents:
          - section: Utilities
            contents:
              - engine/utils/arrays.ipynb
              - engine/utils/compilation.ipynb
              - engine/utils/lanes.ipynb
              - engine/utils/workers.ipynb
              - engine/utils/files.ipynb
          - section: Linear algebra
            contents:
              - engine/linear/gram.ipynb
              - engine/linear/solver.ipynb
              - engine/linear/lasso.ipynb
              - engine/linear/factors.ipynb
              - engine/linear/sharing.ipynb
              - engine/linear/pairs.ipynb
              - engine/linear/residuals.ipynb
              - engine/linear/unions.ipynb
              - engine/linear/completion.ipynb
          - section: Input
            contents:
              - engine/input/options.ipynb
              - engine/input/edges.ipynb
              - engine/input/containers.ipynb
              - engine/input/roles.ipynb
              - engine/input/checks.ipynb
              - engine/input/relations.ipynb
              - engine/input/copies.ipynb
              - engine/input/transforms.ipynb
              - engine/input/covariates.ipynb
              - engine/input/values.ipynb
              - engine/input/description.ipynb
              - engine/input/table.ipynb
          - section: Nuisance fits
            contents:
              - engine/nuisance/crossfit.ipynb
              - engine/nuisance/published.ipynb
              - engine/nuisance/promise.ipynb
              - engine/nuisance/selection.ipynb
              - engine/nuisance/omitted.ipynb
              - engine/nuisance/learners.ipynb
              - engine/nuisance/pilot.ipynb
          - section: Estimated matrices
            contents:
              - engine/matrices/estimated.ipynb
              - engine/matrices/working.ipynb
              - engine/matrices/gaps.ipynb
              - engine/matrices/probit.ipynb
              - engine/matrices/polychoric.ipynb
              - engine/matrices/fits.ipynb
              - engine/matrices/tables.ipynb
              - engine/matrices/counts.ipynb
              - engine/matrices/closure.ipynb
              - engine/matrices/compositions.ipynb
          - section: Scores
            contents:
              - engine/score/estimates.ipynb
              - engine/score/sandwich.ipynb
              - engine/score/wild.ipynb
              - engine/score/shapes.ipynb
              - engine/score/pooling.ipynb
              - engine/score/rows.ipynb
              - engine/score/memory.ipynb
              - engine/score/persistence.ipynb
              - engine/score/detection.ipynb
              - engine/score/methods.ipynb
              - engine/score/sample.ipynb
          - section: Simultaneous inference
            contents:
              - engine/simultaneous/families.ipynb
              - engine/simultaneous/sums.ipynb
              - engine/simultaneous/comparisons.ipynb
              - engine/simultaneous/weights.ipynb
              - engine/simultaneous/scores.ipynb
              - engine/simultaneous/nulls.ipynb
              - engine/simultaneous/calibration.ipynb
              - engine/simultaneous/scan.ipynb
              - engine/simultaneous/pivots.ipynb
              - engine/simultaneous/exceedance.ipynb
              - engine/simultaneous/pilot.ipynb
              - engine/simultaneous/reinforcement.ipynb
              - engine/simultaneous/conditional.ipynb
              - engine/simultaneous/combinations.ipynb
              - engine/simultaneous/regions.ipynb
              - engine/simultaneous/discoveries.ipynb
          - section: Plotting
            contents:
              - engine/plotting/charts.ipynb
              - engine/plotting/layout.ipynb
              - engine/plotting/routes.ipynb
              - engine/plotting/labels.ipynb
              - engine/plotting/network.ipynb
          - section: Results
            contents:
              - engine/results/findings.ipynb
              - engine/results/tables.ipynb
              - engine/results/questions.ipynb
              - engine/results/contrasts.ipynb
              - engine/results/centrality.ipynb
              - engine/results/groups.ipynb
              - engine/results/report.ipynb
              - engine/results/styling.ipynb
              - engine/results/views.ipynb
              - engine/results/saving.ipynb
              - engine/results/result.ipynb
          - section: The public calls
            contents:
              - engine/api/pipeline.ipynb
              - engine/api/inference.ipynb
              - engine/api/pairing.ipynb
              - engine/api/comparison.ipynb
              - engine/api/planning.ipynb
              - engine/api/estimators.ipynb
              - engine/api/demo.ipynb
          - section: Diagnostics
            contents:
              - engine/diagnostics/orthogonality.ipynb
              - engine/diagnostics/factors.ipynb
              - engine/diagnostics/assumptions.ipynb
          - section: Simulation
            contents:
              - engine/simulate/noise.ipynb
              - engine/simulate/graphs.ipynb
              - engine/simulate/lookalike.ipynb
              - engine/simulate/trials.ipynb
              - engine/simulate/checkpoints.ipynb
              - engine/simulate/study.ipynb
          - engine/datasets.ipynb
