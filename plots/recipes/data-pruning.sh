# Data pruning: a widest-margin student keeps only the samples within `cut` of the teacher's boundary.
replicurve validate --isotropic "${DIMENSION:-100}" --loss hinge --keep-formula 'abs(z)<cut' --set cut=0.05,0.2,0.6,5 \
  --sample-ratio log:3:300:11 --trials "${TRIALS:-10}" \
  --x kept_samples --x-scale log --y-scale log -o data-pruning.csv --plot data-pruning.png
