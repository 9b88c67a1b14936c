/**
 * The standard classes that most often take the place of a plain string or number, by module and heading. Only the
 * names of their members are known, which is enough to tell that one is lacking, and the calls that make them.
 */

const ORDERED = "__lt__ __le__ __gt__ __ge__ __format__";
const ARITHMETIC = `${ORDERED} __abs__ __bool__ __neg__ __pos__ ${"add sub mul truediv floordiv mod divmod"
  .split(" ")
  .map((name) => `__${name}__ __r${name}__`)
  .join(" ")}`;

export const VALUE_TYPES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  datetime: {
    date: `${ORDERED} __add__ __radd__ __sub__ __rsub__ __replace__ ctime day fromisocalendar fromisoformat fromordinal
      fromtimestamp isocalendar isoformat isoweekday max min month replace resolution strftime strptime timetuple today
      toordinal weekday year`,
    "datetime(date)": `astimezone combine date dst fold hour microsecond minute now second time timestamp timetz tzinfo
      tzname utcfromtimestamp utcnow utcoffset utctimetuple`,
    timedelta: `${ARITHMETIC} days max microseconds min resolution seconds total_seconds`,
  },
  decimal: {
    Decimal: `${ARITHMETIC} __ceil__ __complex__ __copy__ __deepcopy__ __float__ __floor__ __int__ __pow__ __round__
      __rpow__ __trunc__ adjusted as_integer_ratio as_tuple canonical compare compare_signal compare_total
      compare_total_mag conjugate copy_abs copy_negate copy_sign exp fma from_float from_number imag is_canonical is_finite
      is_infinite is_nan is_normal is_qnan is_signed is_snan is_subnormal is_zero ln log10 logb logical_and logical_invert
      logical_or logical_xor max max_mag min min_mag next_minus next_plus next_toward normalize number_class quantize radix
      real remainder_near rotate same_quantum scaleb shift sqrt to_eng_string to_integral to_integral_exact
      to_integral_value`,
  },
  uuid: {
    UUID: `${ORDERED} __int__ __setstate__ bytes bytes_le clock_seq clock_seq_hi_variant clock_seq_low fields hex int
      is_safe node time time_hi_version time_low time_mid urn variant version`,
  },
};

/** By the heading of a class above, its class methods that make one. */
export const FACTORY_METHODS: Readonly<Record<string, string>> = {
  date: "fromisoformat fromordinal fromtimestamp today",
  "datetime(date)": "combine fromisoformat fromtimestamp now strptime today utcfromtimestamp utcnow",
};

/** By module, its functions that make one. */
export const FACTORY_FUNCTIONS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  uuid: { "uuid1 uuid3 uuid4 uuid5 uuid6 uuid7 uuid8": "(*parts, **options) -> UUID" },
};
