const CONTROL = /(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Users' text with nothing in it that a terminal would act on. Each such character becomes one other. */
export const printable = (text: string): string => text.replace(CONTROL, "\ufffd");
