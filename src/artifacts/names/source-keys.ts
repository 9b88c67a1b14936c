/** The keys that source code defines, told by the call or annotation around each string. */

import { contains, type Span } from "../../base/text.js";
import type { FileFacts } from "../../model/facts.js";
import { definitionsMatching, type KeyDefinition, type KeyKind } from "./key-definition.js";
import { FILE_ENDING } from "./mentions.js";
import { spell } from "./spellings.js";

const MAX_KEY_LENGTH = 200;
const CONTEXT = 100;
const KEY_SHAPE = /^[A-Za-z_]\w*(?:[.:-]\w+)*$/;

const VERSION = /^v\d+\.\d/;

const DECLARES_FLAGS =
  /(\b(add_?(argument|option|flag)|\w*option|flag|names\s*=|strn?cmp|isArg)\w*\s*[({][^()]*|==\s*|\bcase\s+)["']$/i;
const NAMES_A_FLAG =
  /(\b(\w*[Ff]lags(\(\))?|flag|[Ff]lagSet|f|fs)\.(Bool|String|U?[Ii]nt|Float|Duration|Count|Var|Func)\w*\(([^,"]+,\s*)?|\w+Flag\(\w+,\s*&[\w.]+,\s*|\b(long|longOpt)\s*[(=]\s*|\b(\w+_)?(opt|flag)\(\s*|QCommandLineOption\s*\w*\(\s*)"$/;
const READS_ENVIRONMENT =
  /\b(getenv|environ(\.\w+)?|(process|meta)\.env|Deno\.env\.get|LookupEnv|var(_os)?|(option_)?env!?|get_?env\w*|qgetenv|qEnvironmentVariable\w*|envvar)\s*[([=]\s*["']$/i;
/** A project's own helper, which may take a target before the name: `mustMapEnv(&address, "ADDRESS")`. */
const WRAPS_ENVIRONMENT =
  /\b(?!\w*([sS]et|[pP]ut|[rR]emove|[dD]elete))(\w*Env(Var|Or\w*)?|(\w+_)?env(_var)?)\([^()"']*["']$/;
const VALIDATES_ENVIRONMENT =
  /\(\s*(process|import\.meta)\.env\s*[,)]|\b(createEnv|validationSchema)\b|["']\$env\/dynamic/;
const PICKS_VARIABLES = /\{[^{}]{1,2000}\}(?=\s*(= (process|import\.meta)\.env\b(?![.[])|from ["']\$env\/static))/g;
/** What a program sets for another to read is not its own to define. */
const SETS_ENVIRONMENT = /(\.env|\b(setenv|putenv|set_var))\(\s*["']$/i;
const DECLARES_ROUTE =
  /((?<!@\w+\.)\broute|\bnest|\bHandle(Func)?|((?<!@)\b(app|router|r|mux|server|api|e|g)\.|#\[)(get|post|put|delete|patch|all))\s*\(\s*(path\s*=\s*)?\{?["']$/i;
const DECLARES_COMMAND = /(\b(add_parser|subcommand)\(|\.command\((name=)?|\bUse:|\.subcommand\(\s*\w+::new\()\s*["']$/;
const NAMES_A_FIELD = /\brename\s*=\s*["']$/;
const LOOKS_UP = /(\b(get\w*|\w*Property|lookup\w*|value|IsSet|containsKey)(<[^>]*>)?\(|[\w)\]]\[)\s*["']$/i;

export function keysInSource(text: string, facts: FileFacts): KeyDefinition[] {
  const inCode = ({ start }: Span) => !facts.comments.some((comment) => contains(comment, start));
  const derivedFlags =
    /#\[(?:arg|clap|structopt)\([^\]]*\blong\s*[,)](?:[^[\]]|\[[^[\]]*\])*\]\s*(?:pub(?:\(\w+\))?\s+)?(\w+)\s*:/dg;
  return [
    ...facts.strings.flatMap((string) => keysInString(text, string)),
    ...[
      ...definitionsMatching(text, /\b(?:process|import\.meta|Bun)\.env\.([A-Z][A-Z\d_]+)/dg, "environment"),
      ...variablesTakenTogether(text),
      ...definitionsMatching(text, /\b(?:json|yaml|toml|xml|mapstructure|form|bson|option):"([\w.-]+)/dg, "serialised"),
      ...definitionsMatching(text, /[` ](?:env|envconfig):"(\w+)/dg, "environment"),
      // The strings of Rust's attributes are not among the facts.
      ...definitionsMatching(text, /#\[serde\([^\]]*?\brename\s*=\s*"([\w.-]+)"/dg, "serialised"),
      ...definitionsMatching(text, /#\[serde\([^\]]*?\balias\s*=\s*"([\w.-]+)"/dg, "serialised"),
      ...definitionsMatching(text, /#\[(?:arg|clap|structopt)\([^\]]*?\benv\s*=\s*"(\w+)"/dg, "environment"),
      ...definitionsMatching(text, /#\[(?:arg|clap|structopt)\([^\]]*?\blong\s*=\s*"([\w-]+)"/dg, "flag").map((key) =>
        asFlag(key, key.name),
      ),
      ...definitionsMatching(text, derivedFlags, "flag").map((key) => asFlag(key, spell(key.name, "kebab"))),
      ...definitionsMatching(text, /\{\s*"([\w-]+)",\s*(?:no|required|optional)_argument/dg, "flag").map((key) =>
        asFlag(key, key.name),
      ),
    ].filter(inCode),
  ];
}

/** A file that hands the whole environment to a schema, or takes it apart, writes its variables as keys and members. */
function variablesTakenTogether(text: string): KeyDefinition[] {
  if (!/[.$]env\b|Env\b|validationSchema/.test(text)) return [];
  const picked = [...text.matchAll(PICKS_VARIABLES)].flatMap(({ 0: list, index }) =>
    definitionsMatching(list, /[{,]\s*([A-Z][A-Z\d_]+)/dg, "environment", index),
  );
  const named = /^\s*([A-Z][A-Z\d_]+): [\w.]+\(|\b\w*[eE]nv\w*\.([A-Z][A-Z\d_]+)/dgm;
  return VALIDATES_ENVIRONMENT.test(text) ? [...picked, ...definitionsMatching(text, named, "environment")] : picked;
}

const asFlag = (span: Span, name: string): KeyDefinition => ({ ...span, kind: "flag", name: `--${name}` });

function keysInString(text: string, { start, end }: Span): KeyDefinition[] {
  if (end - start > MAX_KEY_LENGTH || end - start < 2) return [];
  const content = text.slice(start, end);
  const before = text.slice(Math.max(0, start - CONTEXT), start);
  const within = (pattern: RegExp, kind: KeyKind) => definitionsMatching(content, pattern, kind, start);
  if (content.startsWith("-")) return DECLARES_FLAGS.test(before) ? within(/(--[a-zA-Z][\w-]+)/dg, "flag") : [];
  if (content.startsWith("/")) return DECLARES_ROUTE.test(before) ? within(/^((?:\/[\w.-]+)+)/dg, "route") : [];
  if (content.startsWith("${")) return within(/\$\{(\w+(?:[.-]\w+)+)[:}]/dg, "setting");
  if (/^[a-z]/.test(content) && DECLARES_COMMAND.test(before)) return within(/^([a-z][\w-]+)/dg, "command");
  if (!KEY_SHAPE.test(content) || FILE_ENDING.test(content.slice(content.lastIndexOf(".")))) return [];
  if (VERSION.test(content) || SETS_ENVIRONMENT.test(before)) return [];
  if (NAMES_A_FLAG.test(before)) return [asFlag({ start, end }, content)];
  return [{ kind: kindOfWord(content, before), name: content, start, end }];
}

function kindOfWord(content: string, before: string): KeyKind {
  if (content === content.toUpperCase() && (READS_ENVIRONMENT.test(before) || WRAPS_ENVIRONMENT.test(before)))
    return "environment";
  if (NAMES_A_FIELD.test(before)) return "serialised";
  return LOOKS_UP.test(before) || /^[a-z]\w*(\.[a-z][\w-]*){2,}$/.test(content) ? "setting" : "literal";
}
