// SPDX-License-Identifier: Apache-2.0
// The tree as the flame graph and the tree view walk it, from the top or from the bottom. Frames
// are made when first asked for: in full, the upside-down tree can be quadratic in size.
import { sum } from 'd3-array';
import { at, largestFirst, rowsOf } from '../data/columns';
import { NONE, type Column } from '../data/schema';
import type { Tree } from './tree';

export abstract class Frame {
  readonly depth: number;
  /** A hash of its path, which is the same for any metric, thread and range. */
  readonly key: number;
  private madeChildren?: Frame[];

  constructor(
    readonly parent: Frame | null,
    /** NONE in the root. */
    readonly fn: number,
    readonly weight: number,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.key = parent ? (Math.imul(parent.key, 0x9e3779b1) + fn + 1) >>> 0 : 0;
  }

  /** Heaviest first. */
  get children(): Frame[] {
    return (this.madeChildren ??= this.makeChildren().sort((a, b) => b.weight - a.weight));
  }

  /** The frames from below the root down to this one. */
  get path(): Frame[] {
    const path: Frame[] = [this];
    for (let above = this.parent; above; above = above.parent) path.push(above);
    return path.reverse().slice(1);
  }

  get functions(): number[] {
    return this.path.map((step) => step.fn);
  }

  /** Follows the functions as far as they lead. */
  descend(functions: readonly number[]): Frame {
    let frame: Frame | undefined;
    for (const fn of functions) {
      const child: Frame | undefined = (frame ?? this).children.find((entry) => entry.fn === fn);
      if (!child) break;
      frame = child;
    }
    return frame ?? this;
  }

  /** This frame's share of a column of node costs. `total` says that it includes subtrees. */
  abstract cost(column: Column, total: boolean): number;
  /** The nodes whose costs it has. */
  abstract get nodes(): number[];
  protected abstract makeChildren(): Frame[];
}

export interface WeighedTree {
  tree: Tree;
  /** By node: what sizes and orders the frames. */
  weights: Column | null;
  isShown: (node: number) => boolean;
}

export class CalleeFrame extends Frame {
  constructor(
    private readonly source: WeighedTree,
    parent: Frame | null = null,
    private readonly node = NONE,
  ) {
    const { tree, weights } = source;
    const weight = parent ? at(weights, node) : sum(tree.children(NONE), (top) => at(weights, top));
    super(parent, tree.fn[node] ?? NONE, weight);
  }

  get nodes(): number[] {
    return this.parent ? [this.node] : [];
  }

  cost(column: Column, total: boolean): number {
    if (this.parent) return at(column, this.node);
    return total ? sum(this.children, (child) => child.cost(column, total)) : 0;
  }

  protected makeChildren(): Frame[] {
    const shown = this.source.tree.children(this.node).filter(this.source.isShown);
    return shown.map((node) => new CalleeFrame(this.source, this, node));
  }
}

/** Call paths, and how far up each one a frame has come. */
interface Climbs {
  origins: number[];
  reached: number[];
}

function atTheirEnds({ tree, isShown }: WeighedTree): Climbs {
  const nodes = rowsOf(tree.fn).filter(isShown);
  return { origins: nodes, reached: nodes };
}

/** Holds the costs of the function at the top of its branch, when reached through these callers. */
export class CallerFrame extends Frame {
  private outermost?: number[];

  constructor(
    private readonly source: WeighedTree,
    parent: Frame | null = null,
    fn = NONE,
    private readonly climbs = atTheirEnds(source),
  ) {
    super(
      parent,
      fn,
      sum(climbs.origins, (node) => at(source.weights, node)),
    );
  }

  get nodes(): number[] {
    return this.climbs.origins;
  }

  cost(column: Column, total: boolean): number {
    const { origins } = this.climbs;
    const nodes = total ? (this.outermost ??= this.source.tree.withoutNested(origins)) : origins;
    return sum(nodes, (node) => at(column, node));
  }

  protected makeChildren(): Frame[] {
    const { tree } = this.source;
    const byFunction = new Map<number, Climbs>();
    this.climbs.reached.forEach((node, row) => {
      const next = this.parent ? at(tree.parent, node) : node;
      if (next === NONE) return;
      const climbs = byFunction.get(at(tree.fn, next)) ?? { origins: [], reached: [] };
      byFunction.set(at(tree.fn, next), climbs);
      climbs.origins.push(at(this.climbs.origins, row));
      climbs.reached.push(next);
    });
    return Array.from(byFunction, ([fn, climbs]) => new CallerFrame(this.source, this, fn, climbs));
  }
}

/** The functions on the way to the heaviest path that ends in `fn`. */
export function heaviestPathTo({ tree, weights }: WeighedTree, fn: number): number[] {
  const nodes = rowsOf(tree.fn).filter((node) => tree.fn[node] === fn);
  return tree.path(largestFirst(nodes, weights)[0] ?? NONE).map((node) => at(tree.fn, node));
}
