import type { Command } from 'commander';

export function addParse(_program: Command): void {}
