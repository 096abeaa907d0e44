// The global types that sdkdrift looks into, with as much of each as decides what fits it.

type Exclude<All, Dropped> = All extends Dropped ? never : All;
type Extract<All, Kept> = All extends Kept ? All : never;
type NonNullable<Value> = Value extends null | undefined ? never : Value;
type NoInfer<Value> = Value;
type PropertyKey = string | number | symbol;
type Awaited<Value> = Value extends PromiseLike<infer Settled> ? Awaited<Settled> : Value;
type ReturnType<Callee> = Callee extends (...all: any) => infer Result ? Result : any;
type Parameters<Callee> = Callee extends (...all: infer All) => any ? All : never;
type InstanceType<Maker> = Maker extends new (...all: any) => infer Made ? Made : any;
type ConstructorParameters<Maker> = Maker extends new (...all: infer All) => any ? All : never;

// These are looked into directly where their arguments are known. Otherwise they are what programs could write out.
type GenericPartial<Whole> = { [Key in keyof Whole]?: Whole[Key] };
type GenericRequired<Whole> = { [Key in keyof Whole]-?: Whole[Key] };
type GenericReadonly<Whole> = { readonly [Key in keyof Whole]: Whole[Key] };
type GenericPick<Whole, Kept extends keyof Whole> = { [Key in Kept]: Whole[Key] };
type GenericOmit<Whole, Dropped> = Pick<Whole, Exclude<keyof Whole, Dropped>>;
type GenericRecord<Keys, Value> = { [Key in Keys]: Value };

interface Object {
  hasOwnProperty(key: PropertyKey): boolean;
  isPrototypeOf(other: Object): boolean;
  propertyIsEnumerable(key: PropertyKey): boolean;
  toLocaleString(): string;
  toString(): string;
  valueOf(): Object;
}

interface Error {
  cause?: unknown;
  message: string;
  name: string;
  stack?: string;
}

interface ErrorConstructor {
  new (message?: string, options?: ErrorOptions): Error;
}

interface ErrorOptions {
  cause?: unknown;
}

interface PromiseLike<Value> {
  then<Next>(use?: ((value: Value) => Next) | null, recover?: ((reason: any) => any) | null): any;
}

interface Promise<Value> extends PromiseLike<Value> {
  readonly [Symbol.toStringTag]: string;
  catch(recover?: ((reason: any) => any) | null): any;
  finally(tidy?: (() => void) | null): Promise<Value>;
}

interface Iterable<Item> {
  [Symbol.iterator](): Iterator<Item>;
}

interface AsyncIterable<Item> {
  [Symbol.asyncIterator](): AsyncIterator<Item>;
}

interface Disposable {
  [Symbol.dispose](): void;
}

interface AsyncDisposable {
  [Symbol.asyncDispose](): PromiseLike<void>;
}
