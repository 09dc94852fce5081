import type { Command } from 'commander';

export function addRoundtrip(_program: Command): void {}
