#include "core/model/pickle.h"

#include "core/base/error.h"

namespace histolens {

// The codes are those of protocols 2 to 5, as Python's pickletools lists them.

namespace {

constexpr std::size_t maxNodes = 2'000'000;

[[noreturn]] void fail()
{
    throw Error("this is not a PyTorch file, or it is damaged or truncated");
}

} // namespace

Pickle::Pickle(QByteArrayView& data) : m_data(data)
{
    std::size_t steps = 0;
    for (uchar code = take(1).front(); code != '.'; code = take(1).front()) {
        if (++steps > maxNodes || !(readValue(code) || readCollection(code) || readReference(code))) {
            fail();
        }
    }
    top();
    data = m_data;
}

QByteArrayView Pickle::take(qint64 count)
{
    if (count < 0 || count > m_data.size()) {
        fail();
    }
    return std::exchange(m_data, m_data.sliced(count)).first(count);
}

qint64 Pickle::takeNumber(int bytes, bool isSigned)
{
    const QByteArrayView digits = take(bytes);
    quint64 value = isSigned && bytes > 0 && (digits.back() & 0x80) != 0 ? ~quint64{0} : 0;
    for (const char digit : digits | std::views::reverse) {
        value = value << 8 | static_cast<uchar>(digit);
    }
    return static_cast<qint64>(value);
}

QByteArray Pickle::takeLine()
{
    const QByteArray line = take(m_data.indexOf('\n')).toByteArray();
    take(1);
    return line;
}

void Pickle::push(Node node)
{
    m_stack.push_back(&m_nodes.emplace_back(std::move(node)));
}

Pickle::Node& Pickle::top()
{
    if (m_stack.empty()) {
        fail();
    }
    return *m_stack.back();
}

Pickle::Node* Pickle::pop()
{
    return popCount(1).front();
}

std::vector<Pickle::Node*> Pickle::popCount(std::size_t count)
{
    if (count > m_stack.size()) {
        fail();
    }
    std::vector<Node*> items(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
    m_stack.resize(m_stack.size() - count);
    return items;
}

std::vector<Pickle::Node*> Pickle::popToMark()
{
    if (m_marks.empty()) {
        fail();
    }
    const std::size_t mark = m_marks.back();
    m_marks.pop_back();
    return popCount(m_stack.size() - mark);
}

void Pickle::setItems(const std::vector<Node*>& pairs)
{
    for (std::size_t index = 1; index < pairs.size(); index += 2) {
        top().entries.emplace_back(pairs[index - 1], pairs[index]);
    }
}

bool Pickle::readValue(uchar code)
{
    static const std::map<uchar, int> textLengths{{'U', 1}, {'C', 1}, {0x8c, 1}, {'X', 4},
                                                  {'T', 4}, {'B', 4}, {0x8d, 8}, {0x8e, 8}};
    static const std::map<uchar, int> numberLengths{{'K', 1}, {'M', 2}, {'J', 4}};
    if (textLengths.contains(code)) {
        push({.kind = Node::Text, .text = take(takeNumber(textLengths.at(code))).toByteArray()});
    } else if (numberLengths.contains(code)) {
        push({.kind = Node::Number, .number = takeNumber(numberLengths.at(code), code == 'J')});
    } else if (code == 0x8a) { // LONG1
        push({.kind = Node::Number, .number = takeNumber(static_cast<int>(takeNumber(1)), true)});
    } else if (code == 'G' || code == 'N' || code == 0x88 || code == 0x89) { // a float, None, True or False
        take(code == 'G' ? 8 : 0);
        push({});
    } else if (code == 0x80 || code == 0x95) { // PROTO and FRAME
        take(code == 0x80 ? 1 : 8);
    } else {
        return false;
    }
    return true;
}

bool Pickle::readCollection(uchar code)
{
    switch (code) {
    case '(':
        m_marks.push_back(m_stack.size());
        return true;
    case '}':
        push({.kind = Node::Dict});
        return true;
    case ']':
    case ')':
    case 0x8f: // EMPTY_SET
        push({.kind = Node::List});
        return true;
    case 't':
    case 0x91: // FROZENSET
        push({.kind = Node::List, .items = popToMark()});
        return true;
    case 0x85: // TUPLE1 to TUPLE3
    case 0x86:
    case 0x87:
        push({.kind = Node::List, .items = popCount(code - 0x84)});
        return true;
    case 'a':
    case 'e':
    case 0x90: { // APPEND, APPENDS and ADDITEMS
        const std::vector<Node*> items = code == 'a' ? popCount(1) : popToMark();
        top().items.append_range(items);
        return true;
    }
    case 's':
    case 'u':
        setItems(code == 's' ? popCount(2) : popToMark());
        return true;
    default:
        return false;
    }
}

bool Pickle::readReference(uchar code)
{
    // Real names and argument lists are short. Copying long ones many times would take all memory.
    const auto brief = [](const Node& node) {
        return Node{.text = node.text.left(100), .items = {std::from_range, node.items | std::views::take(16)}};
    };
    if (code == 'q' || code == 'r' || code == 0x94) { // BINPUT, LONG_BINPUT and MEMOIZE
        m_memo[code == 0x94 ? std::ssize(m_memo) : takeNumber(code == 'q' ? 1 : 4)] = &top();
    } else if (code == 'h' || code == 'j') { // BINGET and LONG_BINGET
        const auto known = m_memo.find(takeNumber(code == 'h' ? 1 : 4));
        m_stack.push_back(known != m_memo.end() ? known->second : (fail(), nullptr));
    } else if (code == 'c') { // GLOBAL
        const QByteArray module = takeLine();
        push({.kind = Node::Name, .text = module + ' ' + takeLine()});
    } else if (code == 0x93) { // STACK_GLOBAL
        const std::vector<Node*> parts = popCount(2);
        push({.kind = Node::Name, .text = brief(*parts[0]).text + ' ' + brief(*parts[1]).text});
    } else if (code == 'R' || code == 0x81) { // REDUCE and NEWOBJ
        const std::vector<Node*> parts = popCount(2);
        push({.kind = Node::Call, .text = parts[0]->text, .items = brief(*parts[1]).items});
    } else if (code == 'b') { // BUILD
        Node* state = pop();
        top().state = state;
    } else if (code == 'Q') { // BINPERSID
        push({.kind = Node::Persistent, .items = brief(*pop()).items});
    } else {
        return false;
    }
    return true;
}

} // namespace histolens
