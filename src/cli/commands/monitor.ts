import type { Command } from 'commander';

export function addMonitor(_program: Command): void {}
