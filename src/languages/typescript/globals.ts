import { wordSet } from "../builder.js";

const LANGUAGE = `undefined NaN Infinity globalThis eval isNaN isFinite parseInt parseFloat decodeURI decodeURIComponent
  encodeURI encodeURIComponent escape unescape Object Function Boolean Symbol Number BigInt Math Date String RegExp Array
  Map Set WeakMap WeakSet WeakRef WeakKey FinalizationRegistry ArrayBuffer SharedArrayBuffer DataView Atomics JSON Promise
  Proxy Reflect Intl Temporal WebAssembly Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError
  URIError ErrorOptions Iterator Iterable IterableIterator IteratorResult AsyncIterator AsyncIterable AsyncIterableIterator
  Generator AsyncGenerator Disposable AsyncDisposable DisposableStack Partial Required Readonly Record Pick Omit Exclude
  Extract NonNullable Parameters ConstructorParameters ReturnType InstanceType ThisType ThisParameterType OmitThisParameter
  Awaited NoInfer Uppercase Lowercase Capitalize Uncapitalize ReadonlyArray ReadonlyMap ReadonlySet ArrayLike PromiseLike
  PromiseSettledResult PromiseFulfilledResult PromiseRejectedResult PropertyKey PropertyDescriptor TemplateStringsArray
  ProxyHandler CallableFunction IArguments ImportMeta ClassDecorator MethodDecorator PropertyDecorator JSX`;
const NODE = `require module exports process global Buffer BufferEncoding NodeJS NodeRequire NodeModule __dirname __filename
  setImmediate clearImmediate Deno Bun`;
const BROWSER = `window self document console navigator location history screen top parent opener frames name event origin
  status length closed open close stop focus blur print alert confirm prompt fetch atob btoa crypto caches performance
  indexedDB localStorage sessionStorage cookieStore customElements visualViewport speechSynthesis devicePixelRatio
  innerWidth innerHeight outerWidth outerHeight pageXOffset pageYOffset scrollX scrollY screenX screenY screenLeft screenTop
  scroll scrollTo scrollBy moveTo moveBy resizeTo resizeBy frameElement isSecureContext crossOriginIsolated trustedTypes
  clientInformation setTimeout clearTimeout setInterval clearInterval queueMicrotask structuredClone reportError
  requestAnimationFrame cancelAnimationFrame requestIdleCallback cancelIdleCallback getComputedStyle getSelection
  matchMedia postMessage addEventListener removeEventListener dispatchEvent createImageBitmap importScripts skipWaiting
  registerProcessor registerPaint sampleRate currentTime currentFrame showOpenFilePicker showSaveFilePicker
  showDirectoryPicker onmessage onerror onload onconnect Window Document DocumentFragment Element Node NodeList NodeListOf
  ParentNode ChildNode Text Comment Range Selection ShadowRoot Image ImageData Audio Option Location History Navigator
  Storage Event EventTarget EventSource EventListener EventListenerOptions AddEventListenerOptions Request RequestInit
  RequestInfo Response ResponseInit Headers HeadersInit BodyInit Blob File FileList FileReader FormData URL URLSearchParams
  AbortController AbortSignal TextEncoder TextDecoder WebSocket Worker SharedWorker MessageChannel MessagePort
  BroadcastChannel XMLHttpRequest XMLSerializer Notification Performance Console DataTransfer Touch MediaQueryList
  CanvasRenderingContext2D OffscreenCanvas ScrollBehavior FrameRequestCallback`;
const TESTS = `describe it test suite bench expect assert context specify before after beforeAll afterAll beforeEach afterEach
  setup teardown suiteSetup suiteTeardown fit xit xtest fdescribe xdescribe fail pending jest vi vitest jasmine spyOn
  spyOnProperty spyOnAllFunctions expectAsync expectTypeOf assertType onTestFailed onTestFinished cy Cypress jestPuppeteer`;
const FRAMEWORKS = `defineProps defineEmits defineExpose defineOptions defineSlots defineModel withDefaults $state $derived
  $effect $props $bindable $inspect $host $$props $$restProps $$slots acquireVsCodeApi chrome browser`;

const NAMES = wordSet(`${LANGUAGE} ${NODE} ${BROWSER} ${TESTS} ${FRAMEWORKS}`);
const FAMILIES =
  /^(HTML|SVG|DOM|CSS|IDB|RTC|WebGL|GPU|RegExp|ArrayBuffer|(Readable|Writable|Transform)Stream|(Mutation|Resize|Intersection|Performance)Observer)([A-Z2]|$)|^(Big)?(Int|Uint|Float)\d+\w*Array$|^(Mouse|Keyboard|Pointer|Touch|Wheel|Drag|Focus|Input|Custom|Message|Error|Close|Progress|Clipboard|Composition|Animation|Transition|Submit|Storage|PopState|UI)Event(Init)?$/;

/** Whether the language, a common host or a test runner is known to define a name. Many more names may be global. */
export const isKnownGlobal = (name: string): boolean => NAMES.has(name) || FAMILIES.test(name);

export const UNIVERSAL_MEMBERS = wordSet(`constructor prototype __proto__ toString toLocaleString valueOf hasOwnProperty
  isPrototypeOf propertyIsEnumerable call apply bind displayName defaultProps propTypes should`);

export const COMMON_MEMBERS =
  wordSet(`length size name message stack code cause push pop shift unshift slice splice concat
  join map filter reduce forEach find findIndex some every includes indexOf lastIndexOf sort reverse flat flatMap fill at
  keys values entries get set has add delete clear then catch finally resolve reject all split replace replaceAll match
  matchAll search test exec trim startsWith endsWith substring toLowerCase toUpperCase charAt padStart padEnd repeat source
  flags index input next done value type target current data error status headers body url method path pathname href host
  hostname port protocol origin hash json text on off once emit write end close open read send pipe destroy log warn info
  debug parse stringify assign create from id key style className children props state ref focus blur click remove append
  width height top left right bottom title disabled checked addEventListener removeEventListener preventDefault
  stopPropagation querySelector querySelectorAll getAttribute setAttribute textContent innerHTML env cwd default`);
