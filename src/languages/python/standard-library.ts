import { wordSet } from "../builder.js";

/** These came with Python 3.15, and much code has its own under their names. */
export const RECENT_BUILTINS = wordSet("frozendict sentinel ImportCycleError");

export const BUILTINS =
  wordSet(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
  compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr
  globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max memoryview min next
  object oct open ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super
  tuple type vars zip Ellipsis NotImplemented reveal_type unicode basestring long xrange raw_input unichr _ ArithmeticError
  AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError BufferError BytesWarning
  ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError ConnectionResetError DeprecationWarning
  EOFError EncodingWarning EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError
  FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError
  IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotADirectoryError
  NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
  PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration
  StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError TypeError UnboundLocalError
  UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning
  WindowsError ZeroDivisionError`);

/** Standard modules whose names projects also give to files of their own. */
export const STANDARD_MODULES =
  wordSet(`abc argparse array ast asyncio base64 builtins calendar cmd code codecs collections
  concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal email enum errno fractions functools gc
  glob gzip hashlib html http importlib inspect io itertools json keyword locale logging math mimetypes multiprocessing
  numbers operator os parser pathlib pickle platform pprint profile queue random re resource secrets select shutil signal
  site socket sqlite3 ssl stat statistics string struct subprocess sys tempfile textwrap threading time timeit token
  tokenize trace traceback types typing unittest urllib uuid warnings weakref xml zipfile`);

export const COMMON_MEMBERS =
  wordSet(`add append capitalize clear close copy count decode difference discard encode endswith
  exists extend find flush format get group index insert intersection items join keys lower lstrip match name open pop
  popitem put read readline readlines remove replace reverse rsplit rstrip run search seek send setdefault sort split
  splitlines start startswith strip title union update upper value values wait write writelines read_text write_text
  read_bytes write_bytes is_file is_dir relative_to with_suffix total_seconds add_argument parse_args return_value
  side_effect call_count call_args status_code to_dict from_dict to_json from_json model_dump state_dict load_state_dict
  get_params set_params is_alive is_closed is_closing is_running is_set set_result set_exception add_done_callback`);
