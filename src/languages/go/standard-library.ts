import { wordSet } from "../builder.js";

export const NUMBER_TYPES = wordSet(`int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune
  float32 float64 complex64 complex128`);

export const PREDECLARED: ReadonlySet<string> = new Set([
  ...NUMBER_TYPES,
  ...wordSet(`any bool comparable error string true false iota nil append cap clear close complex copy delete imag len
    make max min new panic print println real recover`),
]);

/** Methods and fields of widely used standard types. */
export const COMMON_MEMBERS = wordSet(`Accept Add AddDate Addr After Append Args Before Begin Body Bool Broadcast Bytes
  Call Cancel Cap Chmod Cleanup Clone Close Cmp Code Commit Compare CompareAndSwap Context Copy Data Deadline Decode Del
  Delete Dial Dir Do Done Elem Encode Env Equal Err Error Errorf Exec Execute Fail FailNow Fatal Fatalf Fd Field Find
  FindString Flush Format Get Go Grow Handle Handler Has Header Helper Host Index Info Init Int Interface Is IsDir IsValid
  IsZero Key Kill Kind Len Less Load Local Lock Log Logf Lookup MarshalJSON MarshalText Match MatchString Method Mode
  ModTime Name New Next Open Output Parallel Parse Path Peek Pop Port Print Printf Println Push Put Query Range Read
  ReadAt ReadByte ReadDir ReadFrom Readdir Readdirnames ReadString Remove Replace Reset RLock Rollback Round RoundTrip
  Run RUnlock Scan Scheme Seconds Seek ServeHTTP Set Signal Size Skip Skipf Split Start Stat Status StatusCode Stderr
  Stdin Stdout Stop Store String Sub Sum Swap Sync Sys TempDir Text Time Timeout Token Transport Truncate Type Unix
  UnixNano Unlock UnmarshalJSON UnmarshalText Unwrap URL User UTC Value Values Wait Write WriteAt WriteByte WriteHeader
  WriteRune WriteString WriteTo`);
