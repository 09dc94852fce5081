import { workerData } from 'piscina';
import { type Detection, type Detector, loadDetector, type Span } from '../model/detector/detector.js';

let loading: Promise<Detector> | undefined;

export default async function detectSpans(spans: readonly Span[]): Promise<Detection[]> {
  loading ??= loadDetector(workerData.model);
  return (await loading).detectSpans(spans);
}
