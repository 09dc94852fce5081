// Worker threads and the command line run from dist/, so it must be as new as the source under test.
export default async function buildFirst() {
  await import('../scripts/build.js');
}
