import type { Command } from 'commander';

export function addPlot(_program: Command): void {}
