//! Numbers as stores and spreadsheets spell them.

use rust_decimal::Decimal;

const MARKS: [char; 2] = ['.', ','];
const GROUPERS: [char; 7] = ['.', ',', ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}'];
const NOT_A_NUMBER: &str = "is not a number";
pub const AMBIGUOUS: &str = "could have decimals or thousands; write it with two decimals and no thousands separator";

/// Whether it is negative, and the rest.
fn unsigned(text: &str) -> (bool, &str) {
    let text = text.trim_matches(['$', '€', '£', '¥', ' ', '\u{a0}']);
    let negated = (text.strip_prefix(['-', '\u{2212}']).or(text.strip_suffix('-')))
        .or(text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')));
    (negated.is_some(), negated.unwrap_or(text).trim_matches(['+', '$', '€', '£', '¥', ' ', '\u{a0}']))
}

/// The decimal mark, if the digits alone show it.
fn own_mark(digits: &str) -> Option<char> {
    let at = digits.rfind(MARKS)?;
    let (whole, mark) = (&digits[..at], char::from(digits.as_bytes()[at]));
    if whole.contains(mark) {
        return MARKS.into_iter().find(|other| *other != mark);
    }
    let could_group = digits.len() - at == 4 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!could_group).then_some(mark)
}

/// The mark in a number such as 1,234, which could have decimals or thousands.
pub fn doubtful_mark(text: &str) -> Option<char> {
    let digits = unsigned(text).1;
    let mark = digits.chars().rfind(|letter| MARKS.contains(letter))?;
    own_mark(digits).is_none().then_some(mark)
}

/// As `mark_shown`, for a cell that is known to be a number.
pub fn mark_of_number(text: &str) -> Option<char> {
    own_mark(unsigned(text).1).filter(|mark| text.contains(*mark))
}

/// The decimal mark that a cell proves its file to use.
pub fn mark_shown(text: &str) -> Option<char> {
    mark_of_number(text).filter(|_| number(text, None).is_ok())
}

/// `usual` is the file's decimal mark, which decides what 1,234 means.
pub fn number(text: &str, usual: Option<char>) -> Result<Decimal, &'static str> {
    let (is_negative, digits) = unsigned(text);
    if digits.split_once(['e', 'E']).is_some_and(|(_, power)| power.parse::<i8>().is_ok()) {
        return Err("is in scientific notation, which may have lost digits; format the column as a number");
    }
    if digits.is_empty() || !digits.chars().all(|it| it.is_ascii_digit() || GROUPERS.contains(&it)) {
        return Err(NOT_A_NUMBER);
    }
    let mark = if digits.contains(MARKS) { own_mark(digits).or(usual).ok_or(AMBIGUOUS)? } else { '.' };
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    // Indian grouping has pairs before the last three digits.
    let mut groups = whole.split(GROUPERS).skip(1).map(str::len).collect::<Vec<_>>();
    let is_grouped_well = groups.pop().is_none_or(|last| last == 3) && groups.iter().all(|size| (2..=3).contains(size));
    if !is_grouped_well || fraction.contains(GROUPERS) || whole.len() + fraction.len() == 0 {
        return Err(NOT_A_NUMBER);
    }
    let mut numerals = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
    let mantissa = numerals.try_fold(0_i128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
    let value = mantissa.and_then(|it| Decimal::try_from_i128_with_scale(it, fraction.len() as u32).ok());
    value.map(|value| if is_negative { -value } else { value }).ok_or("has too many digits")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_number() {
        for text in ["-1234.5", "-1,234.50", "-1.234,50", "(1 234,5)", "\u{2212}1'234.500", "-$1,234.50"] {
            assert_eq!(number(text, None), Ok(Decimal::new(-12345, 1)), "{text}");
        }
        assert_eq!([None, Some('.')].map(|usual| number("1,234", usual)), [Err(AMBIGUOUS), Ok(1234.into())]);
        assert_eq!(["1.2.3", "31.08.2014", "n/a", "-", "."].map(|text| number(text, None)), [Err(NOT_A_NUMBER); 5]);
    }
}
