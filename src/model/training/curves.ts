/** A run's metrics against the examples that it has seen, in training and on the held-out set. */
import { type Figure, sheet } from '../../plot/figure.js';
import { lineChart } from '../../plot/line-chart.js';
import type { Validation } from './checkpoint.js';

export function trainingCurves(history: readonly Validation[], batchSize: number): Figure {
  const x = history.map(({ step }) => step * batchSize);
  const charts = Object.keys(history[0].validation).map((metric) =>
    lineChart({
      x: { label: 'Examples seen' },
      y: { label: metric },
      series: [
        { name: 'held out', x, y: history.map(({ validation }) => validation[metric]) },
        { name: 'training', x, y: history.map(({ training }) => training[metric]), style: 'dashed' },
      ],
    }),
  );
  return sheet(charts, { columns: 2, title: 'Training' });
}
