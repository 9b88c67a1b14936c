/** The settings of a property: a fixed seed and few runs. `LEFTOUT_PROPERTY_SCALE=20` and `LEFTOUT_PROPERTY_SEED` search further. */
export const runs = (count: number) => ({
  numRuns: count * Number(process.env.LEFTOUT_PROPERTY_SCALE ?? 1),
  seed: Number(process.env.LEFTOUT_PROPERTY_SEED ?? 1),
});
